package org.hivemerge.it;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.hivemerge.sandbox.EmbeddedHive;
import org.hivemerge.sandbox.HiveSession;

/** What FaultHook can do to a statement. */
public enum Fault {
  FAIL,
  /** Aborts the statement's transaction behind its back, so that its commit fails. */
  ABORT,
  PAUSE,
  /** Lets the metastore abort the transactions that have no heartbeat. */
  TIME_OUT,
  /** Lets the metastore forget the ended transactions that left nothing to clean. */
  FORGET,
  /** Lets the metastore clean up after aborted writes that left no file, and forget them. */
  CLEAN_ABORTS,
  /** Lets Hive's compactor carry out all requests. */
  COMPACT,
  /** Lets Hive's cleaner delete the files that compactions have replaced. */
  CLEAN,
  /** Gives the cleaner one round, in which it may have to wait for a reader. */
  CLEAN_ONCE,
  /** Gives the metastore a second catalog, named other. */
  ADD_CATALOG,
  /** Sets the variable fault.jars to the number of copies of our jar that Hadoop's cache holds. */
  COUNT_JARS,
  /** Gives the session the authorizer Policies. */
  ENFORCE_POLICIES,
  /** Adds the settings in the variable fault.locked to the session's hive.conf.locked.list. */
  LOCK_SETTINGS;

  private static final String HOOK = "org.hivemerge.faults.FaultHook";

  /** A place in a statement's life, and on which side of Hive Merge's own hook it lies. */
  public enum Point {
    COMPILED("COMPILED", "hive.semantic.analyzer.hook", false),
    BEFORE_START_IS_RECORDED("STARTING", "hive.exec.pre.hooks", true),
    STARTED("STARTING", "hive.exec.pre.hooks", false),
    EXECUTED("EXECUTED", "hive.exec.post.hooks", true),
    BEFORE_COMMIT("EXECUTED", "hive.exec.post.hooks", false),
    COMMITTED("COMMITTED", "hive.exec.driver.run.hooks", true);

    private final String call;
    private final String list;
    private final boolean first;

    Point(String call, String list, boolean first) {
      this.call = call;
      this.list = list;
      this.first = first;
    }
  }

  /** Arms the fault for the session's next statement that starts like this. */
  public void inject(HiveSession session, Point point, String statement) throws SQLException {
    session.run("ADD JAR " + Servers.HOME.resolve("testing/it/target/faults.jar").toUri());
    String[] setting = session.run("SET " + point.list).get(0).get(0).split("=", 2);
    List<String> hooks =
        new ArrayList<>(List.of((setting.length < 2 ? "" : setting[1]).split(",", -1)));
    hooks.removeAll(List.of("", HOOK));
    hooks.add(point.first ? 0 : hooks.size(), HOOK);
    session.run("SET " + point.list + "=" + String.join(",", hooks));
    session.run("SET hivevar:fault." + point.call + "=" + this + " " + statement);
  }

  /** Runs a chore of the metastore. */
  public void happen(EmbeddedHive hive) throws SQLException {
    try (HiveSession session = hive.connect("metastore")) {
      happen(session);
    }
  }

  public void happen(HiveSession session) throws SQLException {
    inject(session, Point.COMMITTED, "SELECT");
    session.run("SELECT 1");
  }
}
