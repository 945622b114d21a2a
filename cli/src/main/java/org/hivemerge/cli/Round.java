package org.hivemerge.cli;

import java.io.IOException;
import java.io.PrintWriter;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.hive.client.Server;

/** Does one job on many tables, over a few connections. What goes wrong with one stays with it. */
final class Round {
  private final TablesCommand command;
  private final PrintWriter progress;
  private final Queue<Server> idle = new ConcurrentLinkedQueue<>();
  private final AtomicInteger ended = new AtomicInteger();

  /** Takes over an open session, so that none lies idle all night. */
  Round(Server first, TablesCommand command, PrintWriter progress) {
    idle.add(first);
    this.command = command;
    this.progress = progress;
  }

  /**
   * Returns when all tables have their answer.
   *
   * @param order each table with the earlier ones that must be done before it
   * @param parallel how many tables are worked on at once
   */
  Map<TableName, Answer> run(Map<TableName, List<TableName>> order, int parallel) {
    ExecutorService workers = Executors.newFixedThreadPool(parallel);
    Map<TableName, CompletableFuture<Answer>> running = new LinkedHashMap<>();
    try {
      order.forEach(
          (target, awaited) -> {
            Map<TableName, CompletableFuture<Answer>> before = new LinkedHashMap<>(running);
            before.keySet().retainAll(awaited);
            running.put(
                target,
                CompletableFuture.allOf(before.values().toArray(new CompletableFuture<?>[0]))
                    .thenApplyAsync(
                        unused -> announce(target, answer(target, joined(before)), order.size()),
                        workers));
          });
      return joined(running);
    } finally {
      workers.shutdown();
      idle.forEach(Server::discard);
    }
  }

  private Answer answer(TableName target, Map<TableName, Answer> before) {
    List<TableName> missing = new ArrayList<>(before.keySet());
    missing.removeIf(table -> Objects.requireNonNull(before.get(table)).exitCode == Exit.OK);
    if (!missing.isEmpty()) {
      return heldBack(missing);
    }
    Server server = idle.poll();
    try {
      server = server == null ? command.connect() : server;
      server.turnTo(target);
      Answer answer = command.answerFor(server, target);
      idle.add(server);
      return answer;
    } catch (IOException | SQLException | RuntimeException e) {
      Answer failure =
          new Failure(e, server == null ? Server.Committed.NOTHING : server.committed()).answer();
      progress.println(target + ": " + failure.text);
      // The session may be broken, or still hold the table's options.
      Optional.ofNullable(server).ifPresent(Server::discard);
      return failure;
    }
  }

  private Answer announce(TableName target, Answer answer, int all) {
    progress.println(
        "[" + ended.incrementAndGet() + " of " + all + "] " + target + ": " + answer.state);
    return answer;
  }

  /** Its merge would complete on stale rows, and the rerun would then skip it. */
  private static Answer heldBack(List<TableName> missing) {
    String why = "Its source reads " + Messages.list(missing) + ", which must be merged first.";
    Map<String, String> fields = Collections.singletonMap(Answer.MESSAGE, why);
    return new Answer(Exit.REFUSAL, "held_back", why, fields, fields, "");
  }

  private static Map<TableName, Answer> joined(Map<TableName, CompletableFuture<Answer>> running) {
    Map<TableName, Answer> answers = new LinkedHashMap<>();
    running.forEach((target, answer) -> answers.put(target, answer.join()));
    return answers;
  }
}
