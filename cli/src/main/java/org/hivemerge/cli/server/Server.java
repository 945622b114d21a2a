package org.hivemerge.cli.server;

import java.io.IOException;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.sandbox.HqlScript;
import org.jspecify.annotations.Nullable;

/** A session on a HiveServer2, which reports its progress. */
public final class Server implements AutoCloseable {
  private static final long HEARTBEAT_MILLIS = 10_000;
  private static final String APPLY = "hivevar:hive_merge.apply";
  private static final String ADD_COLUMNS = "hivevar:hive_merge.add_columns";

  /** The most that the session has done to the target. */
  public enum Committed {
    NOTHING,
    DEFINITION,
    ROWS
  }

  private final Connection connection;
  private final PrintWriter progress;
  private final Timer timer = new Timer("progress", true);
  private Committed committed = Committed.NOTHING;
  private boolean skipped;
  private volatile String prefix = "";

  public Server(Connection connection, PrintWriter progress) {
    this.connection = connection;
    this.progress = progress;
  }

  /** Starts on one of several tables, whose name then comes before each line of progress. */
  public void turnTo(TableName target) {
    committed = Committed.NOTHING;
    skipped = false;
    prefix = target + ": ";
  }

  /** Returns null for a statement that gives no rows. */
  public @Nullable Result run(String sql) throws SQLException {
    long start = System.nanoTime();
    TimerTask heartbeat =
        new TimerTask() {
          @Override
          public void run() {
            progress.println(
                prefix
                    + "  still working, "
                    + TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - start)
                    + " s");
          }
        };
    timer.schedule(heartbeat, HEARTBEAT_MILLIS, HEARTBEAT_MILLIS);
    try (Statement statement = connection.createStatement()) {
      return statement.execute(sql) ? new Result(statement.getResultSet()) : null;
    } finally {
      heartbeat.cancel();
    }
  }

  public Result query(String sql) throws SQLException {
    return Objects.requireNonNull(run(sql), sql);
  }

  /** With permanent functions, only a call of one brings the jar into the session. */
  public void loadJar() throws SQLException {
    run("SELECT merge_phase('finish')");
  }

  /** Runs a statement that creates the target or changes its definition. */
  public void alterTarget(String sql) throws SQLException {
    run(sql);
    noteCommit(Committed.DEFINITION);
  }

  public Committed committed() {
    return committed;
  }

  /** Tells whether the ledger has had a merge skipped. */
  public boolean skipped() {
    return skipped;
  }

  /** Runs a shipped script, prints its progress, and returns its other results. */
  public List<Result> runScript(String name, Map<String, String> variables)
      throws IOException, SQLException {
    return runScript(name, variables, progress::println);
  }

  /** Takes what to do with each line of progress. */
  public List<Result> runScript(
      String name, Map<String, String> variables, Consumer<String> onProgress)
      throws IOException, SQLException {
    for (String assignment : Variables.assignments(variables)) {
      run(assignment);
    }
    List<Result> results = new ArrayList<>();
    for (String statement : HqlScript.statements(Home.script(name))) {
      Committed effect = effectOf(statement);
      Result result = run(statement);
      noteCommit(effect);
      if (result != null && result.columns.contains("progress")) {
        String line = result.text(0, "progress");
        onProgress.accept(Messages.oneLine(prefix + line));
        skipped |= line.startsWith("Step '");
      } else if (result != null) {
        results.add(result);
      }
    }
    return results;
  }

  private Committed effectOf(String statement) throws SQLException {
    if (writesThrough(APPLY, statement)) {
      return Committed.ROWS;
    }
    return writesThrough(ADD_COLUMNS, statement) ? Committed.DEFINITION : Committed.NOTHING;
  }

  /** A script's variable holds a USE if there is nothing to write. */
  private boolean writesThrough(String variable, String statement) throws SQLException {
    return statement.equals("${" + variable + "}")
        && !query("SET " + variable).text(0, "set").startsWith(variable + "=USE ");
  }

  private void noteCommit(Committed effect) {
    if (effect.compareTo(committed) > 0) {
      committed = effect;
    }
  }

  @Override
  public void close() throws SQLException {

    timer.cancel();
    connection.close();
  }
}
