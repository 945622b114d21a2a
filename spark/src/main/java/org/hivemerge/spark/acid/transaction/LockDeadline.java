package org.hivemerge.spark.acid.transaction;

import java.time.Duration;

/** The end of a wait for locks. */
final class LockDeadline {
  private final long nanoTime;

  private LockDeadline(long nanoTime) {
    this.nanoTime = nanoTime;
  }

  static LockDeadline after(Duration wait) {
    return new LockDeadline(System.nanoTime() + wait.toNanos());
  }

  boolean isAhead() {
    return nanoTime - System.nanoTime() > 0;
  }
}
