package org.hivemerge.it.lake;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Erasure, compaction and restore, beside each format's own removal of old versions. */
class UpkeepIT extends LakeTest {
  private static final String TARGET = "target => 'tgt'";

  @ParameterizedTest
  @EnumSource
  void anErasedKeyLeavesTheDiskOnlyWithTheOldVersions(Format format) throws Exception {
    load(format);
    assertThat(filesWith("secret")).isNotEmpty();

    call("erase", TARGET + ", where => 'id = 1'");

    assertThat(history()).containsExactlyInAnyOrder("2|b|1|2", "2|c|2|NULL");
    String status = call("erase_status", TARGET).get(0);
    assertThat(status).startsWith("1|false|");
    if (format.isDelta()) {
      assertThat(status).contains("until VACUUM spark_catalog.%s.tgt)".formatted(database));
      expire("tgt");
    } else {
      sql(status.replaceFirst(".*?until (CALL.*?\\)).*", "$1"));
    }
    assertThat(filesWith("secret")).isEmpty();
    assertThat(call("erase_status", TARGET).get(0)).startsWith("1|false|").contains("tgt__events");
    expire("tgt__events");
    stage(EVENTS, "2|d|3");
    merge();
    assertThat(call("erase_status", TARGET)).containsExactly("1|true|");

    Files.writeString(lake.locationOf("tgt").resolve("left-behind.parquet"), "rows");
    assertThat(call("erase_status", TARGET).get(0)).startsWith("1|false|").contains("not checked");
  }

  @ParameterizedTest
  @EnumSource
  void aCompactionIsNoEditAndARestoreReachesBackUntilTheFilesAreGone(Format format)
      throws Exception {
    load(format);
    stage(EVENTS, "3|new|3");
    merge();
    List<String> rows = history();

    assertThat(call("compact", TARGET)).anyMatch(row -> row.matches(".*\\.tgt\\|.*succeeded"));

    assertThat(history()).containsExactlyInAnyOrderElementsOf(rows);
    assertThat(call("compact", TARGET)).isEmpty();
    assertThat(call("history", TARGET).get(0)).endsWith("|true|1|0");
    call("restore", TARGET + ", before => 2");
    assertThat(history()).containsExactlyInAnyOrder("1|secret one|1|NULL", "2|b|1|NULL");

    expire("tgt");
    assertThat(call("history", TARGET).get(1)).startsWith("3|").endsWith("|false|NULL|NULL");
    assertThat(failure(() -> call("restore", TARGET + ", before => 3")))
        .contains("MERGE_VERSION_GONE");
  }

  @Test
  void aRowThatIsOnlyCopiedKeepsItsLineage() throws Exception {
    load(Format.ICEBERG_3_COPY_ON_WRITE);
    String lineage =
        "SELECT _row_id, _last_updated_sequence_number FROM tgt WHERE id = 1 ORDER BY valid_from";
    List<String> before = sql(lineage);

    stage(EVENTS, "2|d|3", "3|new|3");
    merge();
    call("compact", TARGET);

    assertThat(sql(lineage)).hasSize(2).isEqualTo(before).noneMatch(row -> row.contains("NULL"));
    assertThat(target("_row_id")).doesNotHaveDuplicates();
  }

  @Test
  void aTableThatIcebergHasSetBackGetsTheSameEventsAgain() throws Exception {
    load(Format.ICEBERG_2_MERGE_ON_READ);
    List<String> rows = history();
    String first =
        sql("SELECT snapshot_id FROM ice.%s.tgt.snapshots WHERE parent_id IS NULL"
                .formatted(database))
            .get(0);

    sql("CALL ice.system.rollback_to_snapshot('%s.tgt', %sL)".formatted(database, first));
    merge();

    assertThat(history()).containsExactlyInAnyOrderElementsOf(rows);
  }

  private void load(Format format) throws Exception {
    use(format);
    createTarget(VERSIONS);
    options.put("sequence", "seq");
    stage(EVENTS, "1|secret one|1", "2|b|1");
    merge();
    stage(EVENTS, "1|secret two|2", "2|c|2");
    merge();
  }
}
