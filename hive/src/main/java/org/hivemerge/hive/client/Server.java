package org.hivemerge.hive.client;

import java.io.IOException;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.schema.TableName;
import org.jspecify.annotations.Nullable;

/** A session on a HiveServer2, which reports its progress. */
public final class Server implements AutoCloseable {
  private static final long HEARTBEAT_MILLIS = 10_000;

  /** The most that the session has done to the target. */
  public enum Committed {
    NOTHING(""),
    DEFINITION(" A change of the target's definition has committed."),
    ROWS(" The write to the target has committed.");

    /** Follows an error's message. */
    public final String note;

    Committed(String note) {
      this.note = note;
    }
  }

  /** Where the shipped scripts come from. */
  public interface Scripts {
    InputStream open(String name) throws IOException;
  }

  private final Connection connection;
  private final Scripts scripts;
  private final Consumer<String> progress;
  private final Timer timer = new Timer("progress", true);
  private Committed committed = Committed.NOTHING;
  private boolean skipped;
  private volatile String prefix = "";

  /** Takes what to do with each line of progress. */
  public Server(Connection connection, Scripts scripts, Consumer<String> progress) {
    this.scripts = scripts;
    this.connection = connection;
    this.progress = progress;
  }

  /** Such a URL must not stand where others can read it. */
  public static boolean holdsPassword(String url) {
    return url.matches("(?is).*password\\s*=.*");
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
            progress.accept(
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

  /** Creates the functions for this session, from the jar that the server finds there. */
  public void install(String jar) throws IOException, SQLException {
    runScript("install.hql", Collections.singletonMap("merge.jar", jar.replace(" ", "%20")));
  }

  /** Empty if the server does not know it. */
  public String setting(String name) throws SQLException {
    String[] sides = query("SET " + name).text(0, "set").split("=", 2);
    return sides.length == 2 ? sides[1] : "";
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
    return runScript(name, variables, progress);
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
    for (String statement : HqlScript.statements(scripts.open(name))) {
      if (outlook == null && statement.startsWith("${")) {
        outlook = new Outlook(setting(Outlook.VARIABLE));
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

  /** Closes a session that may be broken. */
  public void discard() {
    try {
      close();
    } catch (SQLException alreadyBroken) {
      // The server ends a session whose connection is gone.
    }
  }

  @Override
  public void close() throws SQLException {

    timer.cancel();
    connection.close();
  }
}
