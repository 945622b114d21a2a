package org.hivemerge.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.hivemerge.sandbox.HiveSession;

/** Work that goes on in the background, and waits at a point of one of its statements. */
public final class Paused<T> {
  private final Path gate;
  private final Future<T> work;

  /** Returns when the work has reached the point. */
  public Paused(HiveSession session, Fault.Point point, String statement, Callable<T> task)
      throws Exception {
    this(session, point, statement, task, () -> false);
  }

  /** Returns even before that, as soon as the condition holds. */
  public Paused(
      HiveSession session,
      Fault.Point point,
      String statement,
      Callable<T> task,
      Callable<Boolean> farEnough)
      throws Exception {
    gate = Files.createTempFile("gate", "");
    Files.delete(gate);
    session.run("SET hivevar:fault.gate=" + gate);
    Fault.PAUSE.inject(session, point, statement);
    work = inBackground(task);
    await(() -> Files.exists(gate) || work.isDone() || farEnough.call());
    if (work.isDone()) {
      throw new AssertionError("It ended without a pause: " + work.get());
    }
  }

  public T resume() throws Exception {
    Files.deleteIfExists(gate);
    return result(work);
  }

  public static <T> Future<T> inBackground(Callable<T> task) {
    FutureTask<T> future = new FutureTask<>(task);
    Thread thread = new Thread(future);
    thread.setDaemon(true);
    thread.start();
    return future;
  }

  public static <T> T result(Future<T> work) throws Exception {
    try {
      return work.get(3, TimeUnit.MINUTES);
    } catch (ExecutionException e) {
      throw e.getCause() instanceof Exception cause ? cause : e;
    }
  }

  public static void await(Callable<Boolean> condition) throws Exception {
    Instant deadline = Instant.now().plusSeconds(180);
    while (!condition.call()) {
      assertThat(Instant.now()).as("waited in vain").isBefore(deadline);
      Thread.sleep(20);
    }
  }
}
