package dev.sluice.core.admission;

/** The places in the pool and the running jobs, against their caps. The gate's lock guards it. */
final class Capacity {
  final int places;
  final Obstacle fullPool = new Obstacle();
  final Obstacle runningJobs = new Obstacle();

  private final AdmissionSettings settings;
  private final Agenda agenda;
  private int placesHeld;
  private int running;

  Capacity(int places, AdmissionSettings settings, Agenda agenda) {
    this.places = places;
    this.settings = settings;
    this.agenda = agenda;
  }

  int placesHeld() {
    return placesHeld;
  }

  int running() {
    return running;
  }

  boolean hasPlace() {
    return placesHeld < places;
  }

  boolean hasRoomForJob() {
    return running < settings.maxRunning();
  }

  boolean hasRoomIn(Lane lane) {
    return lane.running < settings.maxRunningInLane();
  }

  boolean mayStartIn(Lane lane) {
    return hasRoomForJob() && hasRoomIn(lane);
  }

  void takePlace() {
    placesHeld++;
  }

  void freePlace() {
    placesHeld--;
    agenda.wake(fullPool);
  }

  void startJob(Lane lane) {
    running++;
    lane.running++;
  }

  void endJob(Lane lane) {
    running--;
    lane.running--;
    agenda.wake(runningJobs);
  }
}
