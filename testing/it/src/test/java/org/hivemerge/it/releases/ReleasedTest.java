package org.hivemerge.it.releases;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.hivemerge.it.RerunTest;
import org.hivemerge.it.Servers;

/** Gives tests what earlier releases stored. The jar and the scripts are always today's. */
abstract class ReleasedTest extends RerunTest {
  static final Path RELEASES = Servers.HOME.resolve("test-data/releases");

  /** Makes a recorded ledger the test's own. */
  void copyLedger(Path recorded) throws IOException {
    try (Stream<Path> files = Files.walk(recorded)) {
      for (Path file : files.toList()) {
        Files.copy(file, Path.of(ledger).resolve(recorded.relativize(file)));
      }
    }
  }

  /** Loads a dump. Its memory of events, if any, is still that of the target that was dumped. */
  void load(String release, String dump) throws IOException, SQLException {
    session.runScript(RELEASES.resolve(release).resolve(dump + ".hql"));
  }

  /** Loads a dump, and makes its memory name the copy's time of creation. */
  void loadWithMemory(String release, String dump) throws IOException, SQLException {
    load(release, dump);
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
