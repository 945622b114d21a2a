package org.hivemerge.ledger.files;

import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;

/**
 * The server's requests to ledgers that were given up. Each is noted in the name of its thread,
 * because every session loads the jar anew, and so a static field would be its own.
 */
final class UnansweredRequests {
  private static final String NAME = "hive-merge-ledger unanswered for %s s: %s";
  private static final Pattern NAMED =
      Pattern.compile(String.format(NAME, "([0-9]+)", "(.*)"), Pattern.DOTALL);
  private static final int MOST_THREADS = 64;

  private UnansweredRequests() {}

  static void add(Thread worker, Path suspect, int waitedSeconds) {
    worker.setName(String.format(NAME, waitedSeconds, asPrefix(suspect)));
  }

  /** The longest time in seconds for which a request that concerns the ledger was awaited, or 0. */
  static int longestWait(Path ledger) {
    return all()
        .filter(request -> asPrefix(ledger).startsWith(request.group(2)))
        .mapToInt(request -> Integer.parseInt(request.group(1)))
        .max()
        .orElse(0);
  }

  static boolean areTooMany() {
    return all().count() >= MOST_THREADS;
  }

  /** Keeps the current thread's note for a minute, unless threads are getting scarce. */
  static void linger() {
    // The interrupt was meant for the request.
    Thread.interrupted();
    try {
      if (all().count() < MOST_THREADS / 2) {
        TimeUnit.MINUTES.sleep(1);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static String asPrefix(Path folder) {
    return folder.isRoot() ? folder.toString() : folder + "/";
  }

  private static Stream<Matcher> all() {
    ThreadGroup root = Thread.currentThread().getThreadGroup();
    while (root.getParent() != null) {
      root = root.getParent();
    }
    Thread[] threads = new Thread[2 * root.activeCount()];
    root.enumerate(threads);
    return Arrays.stream(threads)
        .filter(Objects::nonNull)
        .map(thread -> NAMED.matcher(thread.getName()))
        .filter(Matcher::matches);
  }
}
