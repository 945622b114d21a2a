package org.hivemerge.it.review;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.hivemerge.hive.client.HqlScript;
import org.hivemerge.it.OnHivesTables;
import org.hivemerge.it.OnlyInHive;
import org.hivemerge.it.Servers;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What diff.hql and changes.hql show of odd values, and what they refuse. */
public class DiffIT extends ReviewTest {
  @Test
  void badOptionsAreRefusedBeforeAnyJob() throws Exception {
    createTarget(ID_NAME + HISTORY);
    stage(ID_NAME, "1|a");

    assertRefused(
        "MERGE_BAD_OPTION", List.of("merge.since belongs to another script"), "since=2026-01-01");
    assertThat(failure(() -> show("diff.hql", "limit=all")))
        .contains("MERGE_BAD_OPTION", "merge.limit is 'all'");
    assertThat(failure(() -> show("changes.hql"))).contains("merge.since is not set");
    assertThat(failure(() -> show("changes.hql", "since=2026-01-02", "until=2026-01-02")))
        .contains("must be after merge.since");
    assertThat(failure(() -> show("changes.hql", "since=2026-01-02", "scd=1")))
        .contains("MERGE_BAD_TARGET", "keeps no history");
  }

  @Test
  @Tag("exhaustive")
  @OnHivesTables
  void everyTypeIsShownAsTextAndOnlyRealChangesAre() throws Exception {
    String columns =
        "value STRING, place INT, t STRING, m MAP<STRING, INT>, l ARRAY<INT>, bin BINARY, ch CHAR(4), d DECIMAL(5, 2), ts TIMESTAMP, seen INT";
    createTarget(columns + ", row_hash BIGINT", "PARTITIONED BY (region STRING)");
    options.putAll(parse("scd=1", "key=value, place", "ignore=seen"));
    sql("CREATE TABLE src (" + columns + ", region STRING) STORED AS ORC");
    sql(
        "INSERT INTO src SELECT 'k', 1, 'a', map('x', 1, 'y', 2), array(1), unhex('00ff'), 'ab', 1.25, '2026-03-08 02:30:00', 1, NULL");
    merge();
    sql("ALTER TABLE src ADD COLUMNS (added INT)");
    sql(
        "INSERT OVERWRITE TABLE src SELECT 'k', 1, 'a\\001\\n\\033[2J\\\\N', map('y', 2, 'x', 1), array(1, 2), unhex('01'), 'abc', NULL, '2026-03-08 02:30:00.5', 2, 'east', 7");
    options.putAll(parse("run=night", "ledger=" + ledger));

    Shown diff = show("diff.hql", "new_columns=add", "dry_run=true");

    assertThat(diff.rows())
        .containsExactly(
            "update|(k, 1)|region|NULL|east",
            "update|(k, 1)|t|a|a\u0001\n\u001b[2J\\N",
            "update|(k, 1)|l|[1]|[1,2]",
            "update|(k, 1)|bin|AP8=|AQ==",
            "update|(k, 1)|ch|ab|abc",
            "update|(k, 1)|d|1.25|NULL",
            "update|(k, 1)|ts|2026-03-08 02:30:00|2026-03-08 02:30:00.5",
            "update|(k, 1)|added|NULL|7");
    assertThat(Path.of(ledger)).doesNotExist();
    assertThat(sql("SHOW TABLES")).containsExactlyInAnyOrder("src", "tgt");
    assertThat(sql("DESCRIBE tgt")).noneMatch(column -> column.startsWith("added"));
  }

  @Test
  @Tag("exhaustive")
  void theLimitBoundsTheKeysAndNotTheCounts() throws Exception {
    createTarget("id INT, row_hash BIGINT, valid_from INT, valid_to INT");
    Path rows = stage("id INT", "10", "9", "100");

    assertThat(show("diff.hql", "as_of=9", "limit=2"))
        .isEqualTo(
            new Shown(
                List.of("insert|NULL|3"),
                List.of("insert|9|NULL|NULL|NULL", "insert|10|NULL|NULL|NULL")));
    merge("as_of=9");
    assertThat(show("diff.hql", "as_of=10")).isEqualTo(new Shown(List.of(), List.of()));
    write(rows, "9");
    merge("as_of=10", "snapshot=true", "max_delete=1");
    assertThat(show("changes.hql", "since=9", "show_keys=false"))
        .isEqualTo(new Shown(List.of("insert|NULL|3", "delete|NULL|2"), List.of()));
    assertThat(show("changes.hql", "since=11")).isEqualTo(new Shown(List.of(), List.of()));
    write(rows, "\\N");
    assertThat(failure(() -> show("diff.hql", "as_of=11"))).contains("MERGE_NULL_KEY");
  }

  @Test
  @Tag("exhaustive")
  void changesSayThatTheyCannotKnowAnOverwrittenColumn() throws Exception {
    createTarget(ID_NAME + HISTORY);
    Path rows = stage(ID_NAME, "1|a");
    merge("as_of=2026-01-01", "overwrite=name");
    write(rows, "1|b");
    merge("as_of=2026-02-01", "overwrite=name");

    assertThat(show("changes.hql", "since=2026-01-02"))
        .isEqualTo(new Shown(List.of("unknown|name|NULL"), List.of()));
  }

  @Test
  @Tag("exhaustive")
  @OnlyInHive
  void aFailedLineOrAnotherWriterIsNeverTakenForNoChange() throws Exception {
    createTarget(ID_NAME + HISTORY);
    Path rows = stage(ID_NAME, "1|a");
    merge("as_of=2026-01-01");
    write(rows, "1|b");

    assertThat(runForced("diff.hql", "hive_merge.list"))
        .anyMatch(answer -> answer.contains("list did not finish"))
        .noneMatch(answer -> answer.contains("no changes"));

    setOptions();
    List<String> script = HqlScript.statements(Servers.script("diff.hql"));
    int listing = script.indexOf("${hivevar:hive_merge.list}");
    session.runAll(script.subList(0, listing));
    rival("DELETE FROM tgt WHERE id = 1");
    assertThat(failure(() -> sql(script.get(listing))))
        .contains("MERGE_CONFLICT: The target changed during the diff");
  }
}
