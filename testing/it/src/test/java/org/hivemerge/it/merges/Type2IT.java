package org.hivemerge.it.merges;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.hivemerge.it.HiveTest;
import org.hivemerge.it.OnHivesTables;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

public class Type2IT extends HiveTest {
  @Test
  @OnHivesTables
  void seesTheChangesThatHivesHashMisses() throws Exception {
    createTarget(ID_NAME + HISTORY);
    stage(ID_NAME, "1|Aa", "2|\\N", "3|", "4|x", "5|stays", "6|same");
    assertThat(merge("as_of=2026-01-01")).isEqualTo("6|0|6|0|0|0|0|0");
    List<String> untouched = sql("SELECT ROW__ID FROM tgt WHERE id IN (5, 6)");

    stage(ID_NAME, "1|BB", "2|", "3|\\N", "4|x ", "6|same", "7|new");
    assertWritesNothing("6|0|1|4|1|0|0|0", "as_of=2026-01-02", "dry_run=true");
    assertThat(merge("as_of=2026-01-02")).isEqualTo("6|0|1|4|1|0|0|0");

    assertThat(history())
        .containsExactlyInAnyOrder(
            "1|Aa|2026-01-01|2026-01-02",
            "1|BB|2026-01-02|NULL",
            "2|NULL|2026-01-01|2026-01-02",
            "2||2026-01-02|NULL",
            "3||2026-01-01|2026-01-02",
            "3|NULL|2026-01-02|NULL",
            "4|x|2026-01-01|2026-01-02",
            "4|x |2026-01-02|NULL",
            "5|stays|2026-01-01|NULL",
            "6|same|2026-01-01|NULL",
            "7|new|2026-01-02|NULL");
    assertThat(sql("SELECT ROW__ID FROM tgt WHERE id IN (5, 6)")).isEqualTo(untouched);
    assertThat(target("row_hash = row_hash(id, name)")).containsOnly("true");
    assertWritesNothing("6|0|0|0|6|0|0|0", "as_of=2026-01-02");
  }

  @Test
  @Tag("exhaustive")
  void correctsABatchOfTheSameDayAndRefusesAnOlderOne() throws Exception {
    createTarget(ID_NAME + HISTORY);
    stage(ID_NAME, "1|a", "2|a");
    merge("as_of=2026-01-01");
    stage(ID_NAME, "1|typo", "2|typo", "3|typo");
    merge("as_of=2026-01-05");
    stage(ID_NAME, "1|b", "2|a", "3|c");

    assertThat(merge("as_of=2026-01-05")).isEqualTo("3|0|0|3|0|0|0|0");

    assertThat(history())
        .containsExactlyInAnyOrder(
            "1|a|2026-01-01|2026-01-05",
            "1|b|2026-01-05|NULL",
            "2|a|2026-01-01|NULL",
            "3|c|2026-01-05|NULL");
    stage(ID_NAME, "1|older");
    assertRefused("MERGE_STALE_BATCH", List.of("tgt", "2026-01-03", "id = 1"), "as_of=2026-01-03");
    stage(ID_NAME, "1|a", "2|a");
    assertWritesNothing("2|0|0|0|2|0|0|0", "as_of=2026-01-01");
  }

  @Test
  @Tag("exhaustive")
  void mendsKeysThatAnotherScriptLeftClosed() throws Exception {
    createTarget(ID_NAME + HISTORY);
    sql(
        """
        INSERT INTO tgt SELECT id, 'a', row_hash(id, 'a'), DATE '2026-01-01', CAST(ended AS DATE)
        FROM (SELECT stack(3, 1, '2026-01-02', 2, 'open', 3, '2026-01-02') AS (id, ended)) ends""");
    stage(ID_NAME, "1|b", "2|b", "3|a");

    assertThat(merge("as_of=2026-01-02")).isEqualTo("3|0|2|1|0|0|0|0");

    assertThat(history())
        .containsExactlyInAnyOrder(
            "1|a|2026-01-01|2026-01-02",
            "1|b|2026-01-02|NULL",
            "2|a|2026-01-01|2026-01-02",
            "2|b|2026-01-02|NULL",
            "3|a|2026-01-01|NULL");
  }

  @Test
  @Tag("exhaustive")
  void fillsATableWithConstraintsAndOnlyAnEndDate() throws Exception {
    createTarget("id INT NOT NULL, name STRING NOT NULL, `hash` BIGINT NOT NULL, end_date DATE");
    options.putAll(parse("hash=hash", "valid_from=none", "valid_to=end_date"));
    stage(ID_NAME, "1|a", "2|a");
    merge("as_of=2026-01-01");
    stage(ID_NAME, "1|b", "2|a", "3|c");
    merge("as_of=2026-01-02");
    assertThat(target("id, name, end_date"))
        .containsExactlyInAnyOrder("1|a|2026-01-02", "1|b|NULL", "2|a|NULL", "3|c|NULL");

    stage(ID_NAME, "1|a");
    merge("as_of=2026-01-02");

    assertThat(target("id, name, end_date"))
        .containsExactlyInAnyOrder("1|a|NULL", "2|a|NULL", "3|c|NULL");
  }

  /** The server's zone, New York, skipped from 02:00 to 03:00 on this day. */
  @Test
  @Tag("exhaustive")
  void keepsTimesInUtcAndDefaultsToNow() throws Exception {
    createTarget(ID_NAME + ", row_hash BIGINT, valid_from TIMESTAMP, valid_to TIMESTAMP");
    stage(ID_NAME, "1|a", "2|a");
    merge("as_of=2020-03-08T03:00+01:00");
    stage(ID_NAME, "1|typo");
    merge("as_of=2020-03-08 02:30:00.123456");
    stage(ID_NAME, "1|a");
    merge("as_of=2020-03-08T02:30:00.123456Z");
    stage(ID_NAME, "2|b");
    LocalDateTime before = LocalDateTime.now(ZoneOffset.UTC).truncatedTo(ChronoUnit.MILLIS);
    merge();

    String now = sql("SELECT CAST(valid_from AS STRING) FROM tgt WHERE name = 'b'").get(0);
    assertThat(LocalDateTime.parse(now.replace(' ', 'T')))
        .isBetween(before, LocalDateTime.now(ZoneOffset.UTC));
    assertThat(target("id, name, CAST(valid_from AS STRING), CAST(valid_to AS STRING)"))
        .containsExactlyInAnyOrder(
            "1|a|2020-03-08 02:00:00|NULL",
            "2|a|2020-03-08 02:00:00|" + now,
            "2|b|" + now + "|NULL");
  }
}
