package org.hivemerge.it.merges;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.hivemerge.it.HiveTest;
import org.hivemerge.it.OnHivesTables;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Batches with a sequence. */
public class EventsIT extends HiveTest {
  private static final String EVENTS = ID_NAME + ", op STRING, seq BIGINT";
  private static final String NUMBERED =
      ID_NAME + ", row_hash BIGINT, valid_from BIGINT, valid_to BIGINT";

  @BeforeEach
  protected void orderBySequence() {
    options.putAll(parse("sequence=seq", "delete_when=op = 'D'"));
  }

  @Test
  @Tag("core")
  void lateEventsAreSplicedIntoHistory() throws Exception {
    createTarget(NUMBERED);
    Path rows =
        stage(
            EVENTS,
            "1|a|U|5",
            "1|a|U|15",
            "2|\\N|D|9",
            "3|a|U|1",
            "3|b|U|2",
            "3|b|U|3",
            "3|\\N|D|4",
            "3|b|U|6",
            "4|a|U|8",
            "4|a|U|8");
    assertWritesNothing("10|1|3|0|1|0|0|0", "dry_run=true");
    assertThat(sql("SHOW TABLES")).containsExactlyInAnyOrder("src", "tgt");
    merge();
    assertThat(history())
        .containsExactlyInAnyOrder("1|a|5|NULL", "3|a|1|2", "3|b|2|4", "3|b|6|NULL", "4|a|8|NULL");

    write(rows, "1|b|U|12", "2|a|U|7", "3|b|U|2", "4|a|U|3");
    assertThat(merge()).isEqualTo("4|0|1|2|1|0|0|0");

    assertThat(history())
        .containsExactlyInAnyOrder(
            "1|a|5|12",
            "1|b|12|15",
            "1|a|15|NULL",
            "2|a|7|9",
            "3|a|1|2",
            "3|b|2|4",
            "3|b|6|NULL",
            "4|a|3|NULL");
    // Side tables hold these digests, orders and hashes, so no release may write others.
    assertThat(
            sql(
                "SELECT key_digest, event_order, event_time, event_hash FROM tgt__events WHERE key_digest = row_hash128(2)"))
        .containsExactlyInAnyOrderElementsOf(
            sql(
                "SELECT stack(2, row_hash128(2), 'P50017.', 7L, row_hash(2, 'a'), row_hash128(2), 'P50019.', 9L, NULL)"));
  }

  @Test
  @Tag("exhaustive")
  void inType1NothingOlderWins() throws Exception {
    createTarget(ID_NAME + ", row_hash BIGINT");
    options.put("scd", "1");
    Path rows = stage(EVENTS, "1|a|U|5", "2|a|U|5", "3|a|U|5");
    merge();
    write(rows, "1|a|U|15", "2|\\N|D|9");
    merge();
    assertThat(target("id, name")).containsExactlyInAnyOrder("1|a", "3|a");

    write(rows, "1|b|U|12", "2|b|U|7", "3|b|U|6");
    merge("oldest_event=6");

    assertThat(target("id, name")).containsExactlyInAnyOrder("1|a", "3|b");
    assertThat(sql("SELECT event_order FROM tgt__events"))
        .containsExactlyInAnyOrder("P500215.", "P50019.", "P50016.");
  }

  @Test
  @Tag("exhaustive")
  void tiesAreBrokenOrRefusedAndARefusalLeavesNoTrace() throws Exception {
    createTarget(NUMBERED);
    options.putAll(parse("sequence=seq, lsn", "delete_when="));
    Path rows = stage(ID_NAME + ", seq BIGINT, lsn INT", "4711|a|5|1", "4711|b|5|1");
    assertRefused("MERGE_SEQUENCE_TIE", List.of("id = 4711"));
    write(rows, "1|a|\\N|1");
    assertRefused("MERGE_NULL_SEQUENCE", List.of("seq, lsn", "id = 1"));
    assertThat(sql("SHOW TABLES")).containsExactlyInAnyOrder("src", "tgt");

    write(rows, "1|c|5|3", "1|a|5|1");
    merge();
    write(rows, "1|b|5|2");
    assertWritesNothing("1|0|0|0|1|0|0|0");
    write(rows, "1|other|5|1", "2|a|1|1");
    assertRefused("MERGE_SEQUENCE_TIE", List.of("id = 1"));
    assertRefused(
        "MERGE_BAD_OPTION",
        List.of("hive_merge.sequence"),
        "sequence=seq, name, lsn",
        "redefine=true");

    assertThat(history()).containsExactly("1|c|5|NULL");
    assertThat(sql("SELECT batch FROM tgt__events"))
        .hasSize(3)
        .allMatch(
            batch ->
                batch
                    .replaceFirst("^(ice|spark_catalog)\\.", "")
                    .startsWith(database + ".src as merged at 20"));
  }

  @Test
  @OnHivesTables
  @Tag("exhaustive")
  void aDaysLastEventWinsInAdoptedHistoryAndOldEventsAreDropped() throws Exception {
    createTarget("id INT, seq TIMESTAMP" + HISTORY, "PARTITIONED BY (city STRING)");
    Path rows =
        stage(
            "id INT, city STRING, op STRING, seq STRING",
            "1|\\N|U|2026-01-03 10:00:00",
            "2|a|U|2026-01-05 10:00:00");
    merge();
    sql("DROP TABLE tgt__events");

    write(
        rows,
        "1|\\N|U|2026-01-01 10:00:00",
        "2|c|U|2026-01-07 23:59:59.5",
        "2|b|U|2026-01-07 09:00:00");
    merge();
    write(rows, "1|b|U|2026-01-02 10:00:00");
    merge("oldest_event=2026-01-02T08:00Z");

    assertThat(target("id, city, valid_from, valid_to"))
        .containsExactlyInAnyOrder(
            "1|__HIVE_DEFAULT_PARTITION__|2026-01-01|2026-01-02",
            "1|b|2026-01-02|2026-01-03",
            "1|__HIVE_DEFAULT_PARTITION__|2026-01-03|NULL",
            "2|a|2026-01-05|2026-01-07",
            "2|c|2026-01-07|NULL");
    assertThat(sql("SELECT event_time FROM tgt__events"))
        .containsExactlyInAnyOrder("2026-01-02", "2026-01-03", "2026-01-07", "2026-01-07");
    write(rows, "1|c|U|2026-01-02 07:59:59");
    assertRefused("MERGE_STALE_BATCH", List.of("before '2026-01-02T08:00Z'", "id = 1"));
  }

  @Test
  @Tag("exhaustive")
  void aLogPositionAsTextIsRefusedOnceItGainsADigit() throws Exception {
    createTarget(ID_NAME + ", row_hash BIGINT");
    options.putAll(parse("scd=1", "sequence=pos", "delete_when="));
    Path rows = stage(ID_NAME + ", pos STRING", "1|old|mysql-bin.000007:940");
    merge();
    write(
        rows,
        "1|new|mysql-bin.000007:1310",
        "2|old|mysql-bin.000007:940",
        "2|new|mysql-bin.000007:1310");
    assertRefused("MERGE_BAD_OPTION", List.of("(pos) holds numbers as text", "id = 1, 2"));
  }

  @Test
  @Tag("exhaustive")
  void anEmptiedTargetIsReloadedAndANewOneStartsAfresh() throws Exception {
    createTarget(NUMBERED);
    Path rows = stage(EVENTS, "1|a|U|1", "1|b|U|2");
    merge();
    sql("TRUNCATE TABLE tgt");
    merge();
    assertThat(history()).containsExactlyInAnyOrder("1|a|1|2", "1|b|2|NULL");

    sql("DROP TABLE tgt");
    createTarget(NUMBERED);
    write(rows, "1|c|U|1");
    merge();

    assertThat(history()).containsExactly("1|c|1|NULL");
    assertThat(sql("SELECT event_time FROM tgt__events")).containsExactly("1");
  }
}
