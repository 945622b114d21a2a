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
import org.hivemerge.embedded.HqlScript;
import org.jspecify.annotations.Nullable;

/** A session on a HiveServer2, which reports its progress. */
final class Server implements AutoCloseable {
  private static final long HEARTBEAT_MILLIS = 10_000;

  private final Connection connection;
  private final PrintWriter progress;
  private final Timer timer = new Timer("progress", true);

  Server(Connection connection, PrintWriter progress) {
    this.connection = connection;
    this.progress = progress;
  }

  /** Returns null for a statement that gives no rows. */
  @Nullable Result run(String sql) throws SQLException {
    long start = System.nanoTime();
    TimerTask heartbeat =
        new TimerTask() {
          @Override
          public void run() {
            progress.println(
                "  still working, "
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

  Result query(String sql) throws SQLException {
    return Objects.requireNonNull(run(sql), sql);
  }

  /** Takes names such as {@code merge.key}. */
  void set(Map<String, String> variables) throws SQLException {
    for (Map.Entry<String, String> variable : variables.entrySet()) {
      run("SET hivevar:" + variable.getKey() + "=" + variable.getValue());
    }
  }

  /** Runs a shipped script, prints its progress, and returns its other results. */
  List<Result> runScript(String name, Map<String, String> variables)
      throws IOException, SQLException {
    set(variables);
    List<Result> results = new ArrayList<>();
    for (String statement : HqlScript.statements(Home.script(name))) {
      Result result = run(statement);
      if (result != null && result.columns.contains("progress")) {
        progress.println(result.text(0, "progress"));
      } else if (result != null) {
        results.add(result);
      }
    }
    return results;
  }

  @Override
  public void close() throws SQLException {
    timer.cancel();
    connection.close();
  }
}
