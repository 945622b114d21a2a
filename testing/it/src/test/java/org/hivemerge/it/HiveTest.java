package org.hivemerge.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.hivemerge.hive.client.HqlScript;
import org.hivemerge.sandbox.EmbeddedHive;
import org.hivemerge.sandbox.HiveSession;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/**
 * Gives each test a session on the shared server, with the functions installed and a database of
 * its own. The tables are tgt and src, and rows are written with | between their values.
 */
public abstract class HiveTest {
  public static final String ID_NAME = "id INT, name STRING";
  public static final String HISTORY = ", row_hash BIGINT, valid_from DATE, valid_to DATE";
  public static final String ACID = " STORED AS ORC TBLPROPERTIES ('transactional'='true')";

  public static final String SMALL_TABLE = "hive.mapjoin.smalltable.filesize";

  private static final AtomicInteger DATABASES = new AtomicInteger();

  public final String database = "test_" + DATABASES.incrementAndGet();
  public EmbeddedHive hive;
  public HiveSession session;

  /** The options of every merge in the test, unless a call overrides them. */
  public final Map<String, String> options = parse("target=tgt", "source=src", "key=id", "scd=2");

  /** Null while Hive runs the merges. */
  public Engine engine;

  @BeforeEach
  protected void connect() throws Exception {
    if (engine instanceof Standalone) {
      return;
    }
    hive = server();
    session = hive.connect("tester");
    session.install(Servers.HOME);
    sql("CREATE DATABASE " + database);
    sql("USE " + database);
  }

  public EmbeddedHive server() throws Exception {
    return Servers.shared();
  }

  public HiveSession newSession() throws IOException, SQLException {
    HiveSession fresh = hive.connect("tester");
    fresh.install(Servers.HOME);
    fresh.run("USE " + database);
    return fresh;
  }

  @AfterEach
  protected void disconnect() throws SQLException {
    if (session != null) {
      session.close();
    }
  }

  public List<String> sql(String statement) throws SQLException {
    return joined(rows(statement));
  }

  public List<List<String>> rows(String statement) throws SQLException {
    return engine instanceof Standalone own ? own.query(statement) : session.run(statement);
  }

  /** For files that the engine must read. */
  public Path folder() {
    return engine instanceof Standalone own ? own.folder() : hive.folder();
  }

  /** The test's tables then go the way of large ones, which has more statements. */
  public void takeNoTableAsTiny() throws SQLException {
    sql("SET " + SMALL_TABLE + "=0");
  }

  public void createTarget(String columns) throws SQLException {
    createTarget(columns, "");
  }

  public void createTarget(String columns, String layout) throws SQLException {
    sql("CREATE TABLE tgt (" + columns + ") " + layout + ACID);
  }

  /** Replaces src by a table over a text file, in which \N is NULL. That needs no Tez job. */
  public Path stage(String columns, String... rows) throws IOException, SQLException {
    Path file = Files.createTempDirectory(folder(), "staging").resolve("rows");
    write(file, rows);
    sql("DROP TABLE IF EXISTS src");
    sql(
        "CREATE EXTERNAL TABLE src (%s) LOCATION '%s'"
            .formatted(columns, file.getParent().toUri()));
    return file;
  }

  public static void write(Path stagedFile, String... rows) throws IOException {
    Files.write(stagedFile, Arrays.stream(rows).map(row -> row.replace('|', '\u0001')).toList());
  }

  public void setOptions(String... overrides) throws SQLException {
    setOptions(session, overrides);
  }

  public void setOptions(HiveSession in, String... overrides) throws SQLException {
    in.setVariables("merge.", optionsWith(overrides));
  }

  public Map<String, String> optionsWith(String... overrides) {
    Map<String, String> all = new LinkedHashMap<>(options);
    all.putAll(parse(overrides));
    return all;
  }

  public boolean isInHive() {
    return engine == null;
  }

  /**
   * Returns source rows, copies collapsed, inserted, updated, unchanged, deleted, suppressed and
   * rejected.
   */
  public String merge(String... overrides) throws IOException, SQLException {
    return run("merge.hql", overrides).get(0);
  }

  public String merge(HiveSession in, String... overrides) throws IOException, SQLException {
    setOptions(in, overrides);
    return joined(in.runScript(Servers.script("merge.hql"))).get(0);
  }

  /** Runs a shipped script with the test's options, and returns the rows of its last statement. */
  public List<String> run(String script, String... overrides) throws IOException, SQLException {
    return isInHive() || Engine.jobOf(script) == null
        ? runInHive(script, overrides)
        : engine.run(script, optionsWith(overrides)).rows();
  }

  /** The same in Hive, whichever engine runs the test's other jobs. */
  public List<String> runInHive(String script, String... overrides)
      throws IOException, SQLException {
    setOptions(overrides);
    return joined(session.runScript(Servers.script(script)));
  }

  /** A way to merge, which returns the counts. */
  public interface Merging {
    String run(String... overrides) throws IOException, SQLException;
  }

  /** Writes a plan for the present options, if Hive is the engine. No other has written plans. */
  public Merging writtenPlan() throws IOException, SQLException {
    if (!isInHive()) {
      return this::merge;
    }
    List<String> plan = HqlScript.statements(run("plan.hql").get(0));
    return overrides -> {
      setOptions(overrides);
      return joined(session.runAll(plan)).get(0);
    };
  }

  /** Runs a merge, and lets something else happen just before the line that holds the marker. */
  public void mergeInterrupted(String marker, Interruption interruption, String... overrides)
      throws Exception {
    setOptions(overrides);
    List<String> script = HqlScript.statements(Servers.script("merge.hql"));
    assertThat(script).anyMatch(statement -> statement.contains(marker));
    for (String statement : script) {
      if (statement.contains(marker)) {
        interruption.happen();
      }
      session.run(statement);
    }
  }

  /**
   * Runs a script as Beeline's --force does, and returns its rows and errors. The line that holds
   * the marker fails.
   */
  public List<String> runForced(String script, String marker, String... overrides)
      throws Exception {
    setOptions(overrides);
    List<String> answers = new ArrayList<>();
    for (String statement : HqlScript.statements(Servers.script(script))) {
      try {
        answers.addAll(
            sql(!marker.isEmpty() && statement.contains(marker) ? "SELECT failing()" : statement));
      } catch (SQLException e) {
        answers.add(e.getMessage());
      }
    }
    return answers;
  }

  /** Runs a merge, and returns all that it prints. */
  public List<String> mergeAloud(String... overrides) throws Exception {
    return runAloud("merge.hql", overrides);
  }

  public List<String> runAloud(String script, String... overrides) throws Exception {
    return isInHive()
        ? runForced(script, "", overrides)
        : engine.run(script, optionsWith(overrides)).all();
  }

  /** What check.hql finds wrong with the target. */
  public List<String> faultsInTarget() throws Exception {
    if (!isInHive()) {
      return run("check.hql");
    }
    return runForced("check.hql", "").stream()
        .filter(row -> row.matches("\\w+\\|\\d+\\|.*|.*MERGE_.*|.*Error.*"))
        .toList();
  }

  /** Every lock waits for an instant, so only one for writing counts. */
  public static boolean aWriteWaits(HiveSession observer) throws SQLException {
    return joined(observer.run("SHOW LOCKS tgt")).stream()
        .anyMatch(lock -> lock.matches(".*WAITING.*_WRITE.*"));
  }

  /** Runs statements in another session. */
  public void rival(String... statements) throws Exception {
    try (HiveSession rival = newSession()) {
      rival.runAll(List.of(statements));
    }
  }

  public interface Interruption {
    void happen() throws Exception;
  }

  /** Checks that a merge is refused in one line, and that no file of the target is touched. */
  public void assertRefused(String code, List<String> words, String... overrides)
      throws IOException {
    Object before = targetVersion();
    assertThat(failure(() -> merge(overrides)))
        .contains(code + ": ")
        .contains(words)
        .hasLineCount(1);
    assertThat(targetVersion()).isEqualTo(before);
  }

  /** Checks that a merge succeeds without writing. */
  public void assertWritesNothing(String counts, String... overrides)
      throws IOException, SQLException {
    Object before = targetVersion();
    assertThat(merge(overrides)).isEqualTo(counts);
    assertThat(targetVersion()).isEqualTo(before);
  }

  public List<String> target(String columns) throws SQLException {
    return sql("SELECT " + columns + " FROM tgt");
  }

  public List<String> history() throws SQLException {
    return target("id, name, valid_from, valid_to");
  }

  public static String failure(ThrowingCallable statement) {
    SQLException failure = catchThrowableOfType(SQLException.class, statement);
    assertThat(failure == null).as("succeeded, but should have failed").isFalse();
    return failure.getMessage();
  }

  public static List<String> joined(List<List<String>> rows) {
    return rows.stream().map(row -> String.join("|", row)).toList();
  }

  public static Map<String, String> parse(String... assignments) {
    Map<String, String> parsed = new LinkedHashMap<>();
    for (String assignment : assignments) {
      String[] sides = assignment.split("=", 2);
      parsed.put(sides[0], sides[1]);
    }
    return parsed;
  }

  /** It changes with each write to the target. */
  public Object targetVersion() throws IOException {
    return engine instanceof Standalone own ? own.versionOf("tgt") : targetFiles();
  }

  public List<Path> targetFiles() throws IOException {
    try (Stream<Path> files =
        Files.walk(hive.folder().resolve("warehouse/" + database + ".db/tgt"))) {
      return files
          .filter(file -> !file.toString().matches(".*(_empty_writes|_hive_merge).*"))
          .sorted()
          .toList();
    }
  }
}
