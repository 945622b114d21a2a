package org.hivemerge.it.record;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.hivemerge.core.hash.Digest;
import org.hivemerge.it.Fault;
import org.hivemerge.it.Fault.Point;
import org.hivemerge.it.OnHivesTables;
import org.hivemerge.it.OnlyInHive;
import org.hivemerge.it.RerunTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What people do to a table between its merges. */
public class HabitsIT extends RerunTest {
  private static final String NUMBERED = ", row_hash BIGINT, valid_from INT, valid_to INT";

  @Test
  @Tag("core")
  void rowsThatOthersWroteAreComparedByTheirValuesAndTheirHashesMended() throws Exception {
    createTarget(ID_NAME + NUMBERED);
    Path rows = stage(ID_NAME, "1|a", "2|a", "3|a");
    merge("as_of=1");
    sql("UPDATE tgt SET name = 'by hand'");
    sql("INSERT INTO tgt VALUES (4, 'a', NULL, 1, NULL)");

    write(rows, "1|a", "2|by hand", "4|a");
    assertWritesNothing("3|0|0|1|2|0|0|0", "as_of=2", "dry_run=true");
    assertThat(merge("as_of=2", "dry_run=false")).isEqualTo("3|0|0|1|2|0|0|0");

    assertThat(target("id, name, valid_from, valid_to, row_hash = row_hash(id, name)"))
        .containsExactlyInAnyOrder(
            "1|by hand|1|2|true",
            "1|a|2|NULL|true",
            "2|by hand|1|NULL|true",
            "3|by hand|1|NULL|true",
            "4|a|1|NULL|true");
    assertWritesNothing("3|0|0|0|3|0|0|0", "as_of=3");
  }

  @Test
  @Tag("exhaustive")
  void aCorrectionOutlastsAPatchOfAnotherColumn() throws Exception {
    createTarget("id INT, v STRING, w STRING, row_hash BIGINT");
    options.putAll(parse("scd=1", "sequence=seq", "patch=*"));
    Path rows = stage("id INT, v STRING, w STRING, seq INT", "1|tpyo|x|1", "2|tpyo|x|5");
    merge();
    sql("UPDATE tgt SET v = 'typo'");

    write(rows, "1|\\N|y|2");
    merge();
    // The hashes are right again by now, and this key's correction is in its row alone.
    write(rows, "2|late|\\N|4", "2|\\N|z|6");
    merge();

    assertThat(target("id, v, w")).containsExactlyInAnyOrder("1|typo|y", "2|typo|z");
  }

  @Test
  @OnHivesTables
  @Tag("exhaustive")
  void sideTablesFollowARenameAndANewTableOfThatNameKeepsOnlyTheErasures() throws Exception {
    createTarget(ID_NAME + ", row_hash BIGINT");
    options.putAll(parse("scd=1", "sequence=seq"));
    Path rows = stage(ID_NAME + ", seq INT", "1|new|9", "2|erased|9");
    merge();
    sql("CREATE VIEW listed AS SELECT 2 AS id");
    run("erase.hql", "source=listed");
    sql("ALTER TABLE tgt RENAME TO kept");
    createTarget(ID_NAME + ", row_hash BIGINT");

    write(rows, "1|old|1", "2|erased|9");
    assertThat(merge()).isEqualTo("2|0|1|0|0|0|1|0");
    assertThat(merge("target=kept")).isEqualTo("2|0|0|0|1|0|1|0");

    assertThat(target("id, name")).containsExactly("1|old");
    assertThat(sql("SELECT id, name FROM kept")).containsExactly("1|new");
    assertThat(sql("SELECT digest = row_hash128(2) FROM kept__erased")).containsExactly("true");
  }

  @Test
  @Tag("exhaustive")
  @OnHivesTables
  void twoTablesKeepTheirOwnEventsThroughASwapAndATruncation() throws Exception {
    createTarget(ID_NAME + ", row_hash BIGINT");
    sql("CREATE TABLE twin (" + ID_NAME + ", row_hash BIGINT)" + ACID);
    options.putAll(parse("scd=1", "sequence=seq"));
    Path rows = stage(ID_NAME + ", seq INT", "1|new|9", "2|erased|9");
    merge();
    sql("CREATE VIEW listed AS SELECT 2 AS id");
    run("erase.hql", "source=listed");
    sql("ALTER TABLE tgt RENAME TO between_names");
    sql("ALTER TABLE twin RENAME TO tgt");
    sql("ALTER TABLE between_names RENAME TO twin");

    write(rows, "1|old|1", "2|erased|9");
    merge();
    assertThat(target("id, name")).containsExactly("1|old");

    sql("TRUNCATE TABLE twin");
    write(rows, "1|new|9", "2|erased|9");
    merge("target=twin");
    assertThat(sql("SELECT id, name FROM twin")).containsExactly("1|new");
    assertThat(sql("SELECT count(*) FROM tgt__events")).containsExactly("1");
  }

  @Test
  @Tag("exhaustive")
  @OnHivesTables
  void aRenamedTableTakesNoEventsOfADroppedOneAndCheckListsThose() throws Exception {
    createTarget(ID_NAME + ", row_hash BIGINT");
    sql("CREATE TABLE twin (" + ID_NAME + ", row_hash BIGINT)" + ACID);
    options.putAll(parse("scd=1", "sequence=seq"));
    Path rows = stage(ID_NAME + ", seq INT", "1|new|9");
    merge();
    sql("ALTER TABLE tgt RENAME TO gone");
    assertThat(runInHive("check.hql", "target=twin")).noneMatch(row -> row.startsWith("left_over"));
    sql("DROP TABLE gone");
    assertThat(runInHive("check.hql", "target=twin"))
        .anyMatch(row -> row.startsWith("left_over|" + database + ".tgt__events|"));

    sql("ALTER TABLE twin RENAME TO tgt");
    write(rows, "1|old|1");
    merge();

    assertThat(target("id, name")).containsExactly("1|old");
    assertThat(runInHive("check.hql")).noneMatch(row -> row.startsWith("left_over"));
  }

  @Test
  @Tag("exhaustive")
  void otherOptionsAreRefusedAndARedefinitionMendsTheHashes() throws Exception {
    createTarget(ID_NAME + ", note STRING, row_hash BIGINT");
    options.putAll(parse("scd=1", "sequence=seq"));
    Path rows = stage(ID_NAME + ", note STRING, seq INT", "1|a|x|9", "2|a|x|9");
    merge();

    assertRefused(
        "MERGE_BAD_OPTION",
        List.of("merge.sequence is none", "merge.redefine=true"),
        "sequence=none",
        "new_columns=ignore");
    assertRefused("MERGE_BAD_OPTION", List.of("has been merged with 'id'"), "key=id, name");
    assertRefused("MERGE_BAD_OPTION", List.of("merge.ignore is 'note'"), "ignore=note");

    options.put("ignore", "note");
    write(rows, "1|a|x|9");
    assertThat(merge("redefine=true")).isEqualTo("1|0|0|0|1|0|0|0");
    assertThat(target("row_hash = row_hash(id, name)")).containsExactly("true", "true");
    write(rows, "2|a|x|9", "2|late|x|3");
    assertWritesNothing("2|0|0|0|1|0|0|0");
  }

  @Test
  @Tag("core")
  @OnHivesTables
  @Tag("exhaustive")
  void aBackfillIsRefusedEvenAfterABatchThatChangedNothing() throws Exception {
    createTarget(ID_NAME + NUMBERED);
    Path rows = stage(ID_NAME, "1|a");
    merge("as_of=10");
    merge("as_of=30");
    assertWritesNothing("1|0|0|0|1|0|0|0", "as_of=20");

    write(rows, "1|b");
    assertRefused("MERGE_STALE_BATCH", List.of("as of 30 (job 2", "of 20", "1 key"), "as_of=20");
    merge("as_of=20", "late=by_key");

    assertThat(history()).containsExactlyInAnyOrder("1|a|10|20", "1|b|20|NULL");
    assertThat(run("history.hql", "limit=3"))
        .extracting(row -> row.replaceFirst("^((?:[^|]*\\|){5}).*", "$1"))
        .containsExactly(
            "5|merge|done|NULL|20|",
            "4|merge|refused|MERGE_STALE_BATCH|NULL|",
            "3|merge|done|NULL|20|");
  }

  @Test
  @Tag("exhaustive")
  void anOldSnapshotDeletesNothingWithASequenceEither() throws Exception {
    createTarget(ID_NAME + NUMBERED);
    options.putAll(parse("sequence=seq", "snapshot=true", "max_delete=1"));
    Path rows = stage(ID_NAME + ", seq INT", "1|a|1", "2|b|1");
    merge("as_of=10");
    merge("as_of=30");

    write(rows, "1|a|1");
    assertRefused("MERGE_STALE_BATCH", List.of("as of 30"), "as_of=20");
  }

  @Test
  @Tag("exhaustive")
  void type1RefusesAnOldBatchOrExtractUntilItIsEmptied() throws Exception {
    createTarget(ID_NAME + ", row_hash BIGINT");
    options.put("scd", "1");
    stage(ID_NAME, "1|wednesday");
    merge("as_of=2026-01-07");

    stage(ID_NAME + ", dated DATE", "1|monday|2026-01-05");
    assertRefused("MERGE_STALE_BATCH", List.of("as of 2026-01-07"), "snapshot_by=dated");
    Path rows = stage(ID_NAME, "1|monday");
    assertRefused("MERGE_STALE_BATCH", List.of("as of 2026-01-07"), "as_of=2026-01-05");

    sql("DELETE FROM tgt");
    merge("as_of=2026-01-05");
    write(rows, "1|tuesday");
    merge("as_of=2026-01-06");
    assertThat(target("name")).containsExactly("tuesday");
  }

  @Test
  @Tag("exhaustive")
  @OnHivesTables
  void aMergeWaitsForARollbackThatStoppedBeforeTheMemory() throws Exception {
    createTarget(ID_NAME + NUMBERED);
    options.put("sequence", "seq");
    Path rows = stage(ID_NAME + ", seq INT", "1|a|1", "1|bad|5");
    merge();
    Fault.FAIL.inject(session, Point.STARTED, "MERGE INTO `" + database + "`.`tgt__events`");
    assertThat(failure(() -> runInHive("rollback.hql", "since=5"))).contains("injected fault");

    write(rows, "1|b|7");
    assertRefused("MERGE_CONFLICT", List.of("merge.since=5", "Run it again"));
    run("rollback.hql", "since=5");
    merge();

    assertThat(history()).containsExactlyInAnyOrder("1|a|1|7", "1|b|7|NULL");
  }

  @Test
  @Tag("exhaustive")
  @OnHivesTables
  void aRenamedPartitionIsComparedByItsNewValue() throws Exception {
    createTarget(ID_NAME + ", row_hash BIGINT", "PARTITIONED BY (city STRING)");
    options.put("scd", "1");
    stage(ID_NAME + ", city STRING", "1|a|oslo");
    merge();
    sql("ALTER TABLE tgt PARTITION (city = 'oslo') RENAME TO PARTITION (city = 'lima')");

    assertThat(merge()).isEqualTo("1|0|0|1|0|0|0|0");
    assertThat(target("id, city")).containsExactly("1|oslo");
  }

  @Test
  @Tag("exhaustive")
  void anErasureFreesNoIdOfAnAdoptedTable() throws Exception {
    createTarget("sk BIGINT, " + ID_NAME + ", row_hash BIGINT");
    sql("ALTER TABLE tgt SET TBLPROPERTIES ('merge.version_id'='sk')");
    sql("INSERT INTO tgt VALUES (7, 1, 'a', NULL)");
    sql("CREATE VIEW listed AS SELECT 1 AS id");
    options.put("scd", "1");
    assertThat(failure(() -> run("erase.hql", "source=listed")))
        .contains("MERGE_BAD_TARGET", "Merge once");
    Path rows = stage(ID_NAME);
    merge();
    run("erase.hql", "source=listed");
    write(rows, "2|b");
    merge();
    assertThat(target("sk, id")).containsExactly("8|2");
  }

  @Test
  @OnlyInHive
  @Tag("exhaustive")
  void aFullRecordIsListedAndADamagedOneIsRefused() throws Exception {
    createTarget(ID_NAME + NUMBERED);
    stage(ID_NAME, "1|a");
    merge("as_of=1");
    Path file = hive.folder().resolve("warehouse/" + database + ".db/tgt/_hive_merge/_record_2");
    String lines = Files.readString(file).split("\n", 2)[1];
    lines += lines.substring(lines.lastIndexOf('\n')).repeat(1_500);
    Files.writeString(file.resolveSibling("_record_3"), Digest.of(lines) + "\n" + lines);

    merge("as_of=2");
    assertThat(run("history.hql", "limit=5000")).hasSize(1_000);

    Files.writeString(file.resolveSibling("_record_9"), "cut off");
    assertRefused("MERGE_BAD_TARGET", List.of("is damaged", "_hive_merge"), "as_of=3");
  }

  @Test
  @OnlyInHive
  @Tag("exhaustive")
  void aTableWithoutARecordIsRefusedIfItsHashesShowOtherOptions() throws Exception {
    createTarget(ID_NAME + ", row_hash BIGINT");
    options.put("scd", "1");
    sql(
        "INSERT INTO tgt SELECT pos, 'a', row_hash(pos) FROM (SELECT posexplode(split(space(29), ' '))) n");
    stage(ID_NAME, "1|a");
    assertThat(run("history.hql")).isEmpty();

    assertRefused("MERGE_BAD_TARGET", List.of("Most hashes", "merge.redefine=true"));
    assertThat(writtenPlan().run("redefine=true")).isEqualTo("1|0|0|0|1|0|0|0");
    assertThat(faultsInTarget()).isEmpty();
  }
}
