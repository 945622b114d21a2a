package org.hivemerge.spark.transaction;

import java.time.Duration;

/** The end of a wait for locks. */
final class Deadline {
  private final long nanoTime;

  private Deadline(long nanoTime) {
    this.nanoTime = nanoTime;
  }

  static Deadline after(Duration wait) {
    return new Deadline(System.nanoTime() + wait.toNanos());
  }

  boolean isAhead() {
    return nanoTime - System.nanoTime() > 0;
  }
}
