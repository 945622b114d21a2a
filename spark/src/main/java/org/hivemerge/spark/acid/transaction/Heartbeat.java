package org.hivemerge.spark.acid.transaction;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/**
 * The thread that sends a transaction's heartbeats, and ends the transaction when it is released.
 * Each transaction has its own, so that no slow call starves another.
 */
final class Heartbeat {
  private static final long LONGEST_INTERVAL_MILLIS = 10_000;
  private static final long LONGEST_END_SECONDS = 10;

  private final CountDownLatch released = new CountDownLatch(1);
  private final CountDownLatch ended = new CountDownLatch(1);

  /** The heartbeat tells whether the transaction should go on. */
  void start(long transaction, long timeoutMillis, BooleanSupplier heartbeat, Runnable end) {
    long intervalMillis = Math.max(1, Math.min(LONGEST_INTERVAL_MILLIS, timeoutMillis / 3));
    Thread thread =
        new Thread(
            () -> keep(intervalMillis, heartbeat, end), "hive-merge-transaction-" + transaction);
    thread.setDaemon(true);
    thread.start();
  }

  void release() {
    released.countDown();
  }

  void awaitEnd() {
    try {
      ended.await(LONGEST_END_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void keep(long intervalMillis, BooleanSupplier heartbeat, Runnable end) {
    try {
      boolean goesOn = true;
      while (goesOn) {
        goesOn = !released.await(intervalMillis, TimeUnit.MILLISECONDS) && heartbeat.getAsBoolean();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      end.run();
      ended.countDown();
    }
  }
}
