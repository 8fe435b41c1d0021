package dev.sluice.core.admission;

/**
 * The permits of one bucket in this process, and their units over all time. The gate's lock guards
 * it.
 */
final class Tally {
  private int open;
  private double grantedUnits;
  private double endedUnits;

  int open() {
    return open;
  }

  double grantedUnits() {
    return grantedUnits;
  }

  double endedUnits() {
    return endedUnits;
  }

  void granted(double units) {
    open++;
    grantedUnits += units;
  }

  void ended(double units) {
    open--;
    endedUnits += units;
  }
}
