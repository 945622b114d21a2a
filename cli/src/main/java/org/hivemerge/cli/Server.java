package org.hivemerge.cli;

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
import org.hivemerge.hive.scripts.Outlook;
import org.hivemerge.sandbox.HqlScript;
import org.jspecify.annotations.Nullable;

/** A session on a HiveServer2, which reports its progress. */
public final class Server implements AutoCloseable {
  private static final long HEARTBEAT_MILLIS = 10_000;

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
  public @Nullable Rows run(String sql) throws SQLException {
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
      return statement.execute(sql) ? new Rows(statement.getResultSet()) : null;
    } finally {
      heartbeat.cancel();
    }
  }

  public Rows query(String sql) throws SQLException {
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
  public List<Rows> runScript(String name, Map<String, String> variables)
      throws IOException, SQLException {
    return runScript(name, variables, progress::println);
  }

  /** Takes what to do with each line of progress. */
  public List<Rows> runScript(
      String name, Map<String, String> variables, Consumer<String> onProgress)
      throws IOException, SQLException {
    for (String assignment : Variables.assignments(variables)) {
      run(assignment);
    }
    List<Rows> results = new ArrayList<>();
    Outlook outlook = null;
    for (String statement : HqlScript.statements(Home.script(name))) {
      if (outlook == null && statement.startsWith("${")) {
        outlook = new Outlook(query("SET " + Outlook.VARIABLE).text(0, "set").split("=", 2)[1]);
        skipped = outlook.isSkipped();
      }
      Rows result = run(statement);
      if (outlook != null && outlook.writesTarget(statement)) {
        noteCommit(Committed.ROWS);
      } else if (outlook != null && outlook.altersTarget(statement)) {
        noteCommit(Committed.DEFINITION);
      }
      if (result != null && result.columns.contains("progress")) {
        onProgress.accept(Messages.oneLine(prefix + result.text(0, "progress")));
        outlook = null;
      } else if (result != null) {
        results.add(result);
      }
    }
    return results;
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
