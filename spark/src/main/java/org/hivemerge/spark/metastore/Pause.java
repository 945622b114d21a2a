package org.hivemerge.spark.metastore;

import java.util.concurrent.CancellationException;

/** Waits in a way that an interrupt, such as that of a stream's stop, ends. */
public final class Pause {
  private Pause() {}

  static void forMillis(long millis) {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException e) {
      throw cancelled(e);
    }
  }

  public static CancellationException cancelled(InterruptedException cause) {
    Thread.currentThread().interrupt();
    CancellationException cancelled = new CancellationException("The statement was interrupted.");
    cancelled.initCause(cause);
    return cancelled;
  }
}
