package org.hivemerge.spark.store;

import java.io.InterruptedIOException;
import java.io.UncheckedIOException;

/** Waits in a way that an interrupt, such as that of a stream's stop, ends. */
public final class Pause {
  private Pause() {}

  public static void forMillis(long millis) {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException e) {
      throw cancelled(e);
    }
  }

  /** The form in which a stream takes it for its own stop, and not for a failure. */
  public static UncheckedIOException cancelled(Exception cause) {
    Thread.currentThread().interrupt();
    InterruptedIOException interrupt = new InterruptedIOException("The statement was interrupted.");
    interrupt.initCause(cause);
    return new UncheckedIOException(interrupt);
  }
}
