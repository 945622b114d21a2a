package org.hivemerge.spark.acid.files;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.hivemerge.spark.store.Pause;

/** Does work that mostly waits for a file system on several threads. */
public final class Parallel {
  private static final int MOST_THREADS = 16;

  private Parallel() {}

  public static <T> void forEach(Collection<T> items, Consumer<T> work) {
    map(
        items,
        item -> {
          work.accept(item);
          return item;
        });
  }

  /** After a failure it starts no more, and waits for what has started. */
  public static <T, R> List<R> map(Collection<T> items, Function<T, R> work) {
    if (items.size() <= 1) {
      return items.stream().map(work).collect(Collectors.toList());
    }
    // New threads, because they then act as the calling user.
    ExecutorService threads = Executors.newFixedThreadPool(Math.min(MOST_THREADS, items.size()));
    List<Future<R>> futures = new ArrayList<>();
    try {
      items.forEach(item -> futures.add(threads.submit(() -> work.apply(item))));
      threads.shutdown();
      List<R> results = new ArrayList<>();
      try {
        for (Future<R> future : futures) {
          results.add(future.get());
        }
        return results;
      } catch (ExecutionException e) {
        futures.forEach(future -> future.cancel(false));
        threads.awaitTermination(1, TimeUnit.HOURS);
        throw e.getCause() instanceof RuntimeException
            ? (RuntimeException) e.getCause()
            : new IllegalStateException(e);
      }
    } catch (InterruptedException e) {
      threads.shutdownNow();
      throw Pause.cancelled(e);
    }
  }
}
