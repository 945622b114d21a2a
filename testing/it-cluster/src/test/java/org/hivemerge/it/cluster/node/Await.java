package org.hivemerge.it.cluster.node;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Callable;

/** Waits for what the cluster does in the background. */
public final class Await {
  private static final Duration PATIENCE = Duration.ofMinutes(5);

  private Await() {}

  public static void until(String what, Callable<Boolean> condition) throws Exception {
    Instant deadline = Instant.now().plus(PATIENCE);
    while (!condition.call()) {
      if (Instant.now().isAfter(deadline)) {
        throw new AssertionError("Waited in vain until " + what + ". See " + Folders.LOGS);
      }
      Thread.sleep(500);
    }
  }
}
