package org.hivemerge.it.releases;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import org.hivemerge.embedded.HiveSession;
import org.hivemerge.it.RerunTest;
import org.hivemerge.it.Servers;

/** Gives tests what release b7be772 shipped and wrote. The jar is always today's. */
abstract class ReleasedTest extends RerunTest {
  static final Path RELEASE = Servers.HOME.resolve("test-data/release-b7be772");

  /** Takes a session that has only the functions that the release installed. */
  void installAsReleased() throws IOException, SQLException {
    connectWithoutFunctions();
    runReleased("install.hql", "jar=" + Servers.JAR.toUri());
  }

  void connectWithoutFunctions() throws SQLException {
    HiveSession bare = hive.connect("tester");
    session.close();
    session = bare;
    sql("USE " + database);
  }

  /** Runs a released script with the test's options, and returns the rows of its last statement. */
  List<String> runReleased(String script, String... overrides) throws IOException, SQLException {
    setOptions(overrides);
    return joined(session.runScript(releasedScript(script)));
  }

  static Path releasedScript(String name) {
    return RELEASE.resolve("scripts").resolve(name);
  }

  /** Loads a dump. Its memory of events, if any, is still that of the target that was dumped. */
  void load(String dump) throws IOException, SQLException {
    session.runScript(RELEASE.resolve("tables/" + dump + ".hql"));
  }

  /** Loads the target with a sequence, and makes the memory name that copy's time of creation. */
  void loadWithMemory(int type) throws IOException, SQLException {
    load("type" + type + "_sequence");
    String created =
        sql("DESCRIBE EXTENDED tgt").toString().replaceFirst("(?s).*?createTime:(\\d+).*", "$1");
    sql(
        "ALTER TABLE tgt__events SET TBLPROPERTIES ('hive_merge.target_created'='"
            + created
            + "')");
  }

  /** Takes the options by which the release filled the target with a sequence. */
  void useSequence(int type) {
    options.putAll(
        parse("scd=" + type, "key=shop, id", "sequence=changed_at, lsn", "delete_when=op = 'd'"));
  }

  /** Each event is id, name, day of January 2026, and log position. */
  void stageEvents(String... events) throws IOException, SQLException {
    stage(
        "id INT, shop STRING, name STRING, changed_at TIMESTAMP, lsn BIGINT, op STRING",
        Arrays.stream(events)
            .map(
                event ->
                    "%s|café|%s|2026-01-%s 10:30:00.25|%s|u"
                        .formatted((Object[]) event.split("\\|")))
            .toArray(String[]::new));
  }

  /** The rows of the target with a sequence. Type 2 adds the days on which each starts and ends. */
  List<String> versions(int type) throws SQLException {
    return target("id, name" + (type == 2 ? ", day(valid_from), day(valid_to)" : ""));
  }

  /** Stages a batch whose first four keys come out right only through the side tables. */
  void stageLateEvents() throws IOException, SQLException {
    stageEvents(
        // Before a remembered event that left no trace in the target.
        "1|b|12|1",
        // Before a remembered delete.
        "2|a|07|1",
        // Between two remembered events of one time.
        "3|b|05|2",
        // An erased key.
        "4|b|06|1",
        // Repeated events.
        "5|a|05|1",
        "5|b|08|1",
        // A change and a new key, both in time.
        "6|b|20|1",
        "7|a|20|1");
  }

  void assertLateEventsLanded(int type) throws SQLException {
    assertThat(versions(type))
        .containsExactlyInAnyOrderElementsOf(
            type == 1
                ? List.of("1|a", "3|c", "5|b", "6|b", "7|a")
                : List.of(
                    "1|a|5|12",
                    "1|b|12|15",
                    "1|a|15|NULL",
                    "2|a|7|9",
                    "3|c|5|NULL",
                    "5|a|5|8",
                    "5|b|8|NULL",
                    "6|a|5|20",
                    "6|b|20|NULL",
                    "7|a|20|NULL"));
    assertThat(
            sql(
                "SELECT "
                    + (options.containsKey("patch") ? "DISTINCT " : "")
                    + "event_order FROM tgt__events WHERE key_digest = row_hash128(5, 'café')"))
        .as("repeated events are known, and not noted again")
        .hasSize(type == 1 ? 1 : 2);
  }
}
