package dev.sluice.core.limit.file;

import dev.sluice.core.limit.file.MachineClocks.Uptime;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/**
 * A time on the file store's clock, with what the machine's clocks read at that time. From it, any
 * process can tell how much time has really passed since.
 *
 * <p>While the wall clock and the steady clock agree, the steady one counts. When they do not, the
 * wall clock was set, or the machine slept or restarted, and the uptime tells which.
 */
record Moment(long time, long wall, long steady, Uptime uptime) {
  private static final long TOLERANCE_MICROS = 1_000_000;

  static Moment first(MachineClocks clocks) {
    long wall = clocks.wall();
    return new Moment(wall, wall, clocks.steady(), clocks.uptime());
  }

  /** Returns the present moment, which is never earlier than this one. */
  Moment next(MachineClocks clocks) {
    long wallNow = clocks.wall();
    long steadyNow = clocks.steady();
    long byWall = wallNow - wall;
    long bySteady = steadyNow - steady;
    boolean smooth = agree(byWall, bySteady);
    Uptime uptimeNow =
        smooth ? new Uptime(uptime.boot(), uptime.micros() + bySteady) : clocks.uptime();
    long passed = smooth ? bySteady : passedAcrossJump(byWall, bySteady, uptimeNow);
    return new Moment(time + Math.max(0, passed), wallNow, steadyNow, uptimeNow);
  }

  /** Returns whether a clock has jumped since an earlier moment. */
  boolean hasJumpedSince(Moment earlier) {
    return !agree(wall - earlier.wall, steady - earlier.steady);
  }

  void write(DataOutput out) throws IOException {
    out.writeLong(time);
    out.writeLong(wall);
    out.writeLong(steady);
    out.writeLong(uptime.boot());
    out.writeLong(uptime.micros());
  }

  static Moment read(DataInput in) throws IOException {
    return new Moment(
        in.readLong(), in.readLong(), in.readLong(), new Uptime(in.readLong(), in.readLong()));
  }

  private long passedAcrossJump(long byWall, long bySteady, Uptime uptimeNow) {
    if (uptimeNow.boot() != uptime.boot()) {
      return byWall;
    }
    if (uptimeNow.boot() == Uptime.UNKNOWN.boot()) {
      // A step forward cannot be told from sleep, so it is believed.
      return Math.max(byWall, bySteady);
    }
    long byUptime = uptimeNow.micros() - uptime.micros();
    return agree(byUptime, bySteady) ? bySteady : median(byWall, bySteady, byUptime);
  }

  private static boolean agree(long one, long other) {
    return Math.abs(one - other) < TOLERANCE_MICROS;
  }

  private static long median(long a, long b, long c) {
    return Math.clamp(c, Math.min(a, b), Math.max(a, b));
  }
}
