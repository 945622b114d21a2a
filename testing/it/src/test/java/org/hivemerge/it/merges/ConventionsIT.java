package org.hivemerge.it.merges;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.hivemerge.hive.client.HqlScript;
import org.hivemerge.it.HiveTest;
import org.hivemerge.it.OnHivesTables;
import org.hivemerge.it.OnlyInHive;
import org.hivemerge.it.Servers;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Tables that are laid out by other rules than ours. */
public class ConventionsIT extends HiveTest {
  @Test
  @Tag("exhaustive")
  void aFarEndACurrentFlagAndALoadStampAllGivenAsProperties() throws Exception {
    createTarget(
        "id INT, name STRING, loaded STRING, hd BIGINT, eff_from TIMESTAMP, eff_to TIMESTAMP, is_current BOOLEAN");
    Path ledger = folder().resolve(database + "_ledger");
    sql(
        "ALTER TABLE tgt SET TBLPROPERTIES ('merge.source'='src', 'merge.key'='`ID`', 'merge.scd'='2', 'merge.hash'='hd', 'merge.valid_from'='eff_from',"
            + " 'merge.valid_to'='eff_to', 'merge.current'='is_current', 'merge.open_end'='9999-12-31', 'merge.ignore'='loaded', 'merge.ledger'='"
            + ledger
            + "')");
    options.keySet().retainAll(Set.of("target"));
    Path rows = stage(ID_NAME + ", loaded STRING", "1|a|mon", "2|a|mon", "3|a|mon");
    merge("as_of=2026-01-01T06:30Z");
    write(rows, "1|a|tue", "2|b|tue", "3|b|tue");
    merge("as_of=2026-01-02 06:30:00");
    write(rows, "3|a|tue");
    merge("as_of='2026-01-02T07:30+01:00'");

    assertThat(
            target(
                "id, name, loaded, date_format(eff_from, 'MM-dd HH:mm'), year(eff_to), is_current"))
        .containsExactlyInAnyOrder(
            "1|a|mon|01-01 06:30|9999|true",
            "2|a|mon|01-01 06:30|2026|false",
            "2|b|tue|01-02 06:30|9999|true",
            "3|a|mon|01-01 06:30|9999|true");
    assertThat(ledger).isNotEmptyDirectory();
    assertRefused("MERGE_BAD_OPTION", List.of("03/04/2026"), "as_of=03/04/2026");
    if (isInHive()) {
      assertThat(failure(() -> run("erase.hql")))
          .as("the merges' source is no list to erase")
          .contains("merge.source is not set");
    }
  }

  @Test
  @Tag("exhaustive")
  void newColumnsAreRefusedIgnoredOrAddedAndOnlyAValueInThemIsAChange() throws Exception {
    createTarget(ID_NAME + HISTORY, "PARTITIONED BY (region STRING)");
    stage(ID_NAME + ", region STRING", "1|a|east", "2|a|east");
    merge("as_of=2026-01-01");
    options.put("as_of", "2026-01-02");
    Path rows =
        stage(
            "id INT, tier INT, name STRING, region STRING",
            "1|\\N|a|east",
            "2|3|a|east",
            "2|4|a|east");

    assertRefused("MERGE_SCHEMA_MISMATCH", List.of("tier", "merge.new_columns"));
    assertWritesNothing("3|1|0|0|2|0|0|0", "new_columns=ignore");
    assertRefused("MERGE_DUPLICATE_KEY", List.of("id = 2"), "new_columns=add");
    assertThat(sql("DESCRIBE tgt")).noneMatch(row -> row.startsWith("tier"));
    write(rows, "1|\\N|a|east", "2|3|a|east");
    merge("new_columns=ADD");

    assertThat(target("id, tier, valid_from, valid_to"))
        .containsExactlyInAnyOrder(
            "1|NULL|2026-01-01|NULL", "2|NULL|2026-01-01|2026-01-02", "2|3|2026-01-02|NULL");
  }

  @Test
  @Tag("exhaustive")
  void closingAVersionMovesItBetweenPartitionsOfTheCurrentFlag() throws Exception {
    createTarget(ID_NAME + ", own INT DEFAULT 7" + HISTORY, "PARTITIONED BY (is_current BOOLEAN)");
    options.putAll(parse("current=is_current", "ignore=own"));
    Path rows = stage(ID_NAME, "1|a", "2|a", "3|a");
    merge("as_of=2026-01-01");
    sql("UPDATE tgt SET own = 8 WHERE is_current = true");
    write(rows, "1|b", "2|a", "3|b");
    merge("as_of=2026-01-02");
    write(rows, "3|a");
    merge("as_of=2026-01-02");

    assertThat(target("id, name, own, valid_to, is_current"))
        .containsExactlyInAnyOrder(
            "1|a|8|2026-01-02|false", "1|b|7|NULL|true", "2|a|8|NULL|true", "3|a|8|NULL|true");
  }

  @Test
  @OnHivesTables
  @Tag("exhaustive")
  void eventsAreSplicedIntoATablePartitionedByItsEndAndWithoutAHash() throws Exception {
    createTarget(
        ID_NAME + ", valid_from INT",
        "PARTITIONED BY (valid_to INT) CLUSTERED BY (id) INTO 2 BUCKETS");
    options.putAll(parse("hash=none", "sequence=seq", "open_end=999"));
    stage(ID_NAME + ", seq INT", "1|a|5", "1|a|15", "2|a|1");
    merge();
    Path rows = stage(ID_NAME + ", seq INT, tags ARRAY<INT>", "1|b|12|7", "2|a|2|\\N");
    merge("new_columns=add");

    assertThat(history())
        .containsExactlyInAnyOrder("1|a|5|12", "1|b|12|15", "1|a|15|999", "2|a|1|999");
    assertThat(target("valid_from, tags"))
        .containsExactlyInAnyOrder("5|NULL", "12|[7]", "15|NULL", "1|NULL");
    write(rows, "1|c|999|7");
    assertRefused("MERGE_LOSSY_CAST", List.of("merge.open_end"));
  }

  @Test
  @OnHivesTables
  void aType1UpdateKeepsWhatTheSourceLacksEvenAcrossBuckets() throws Exception {
    createTarget(
        "id INT, team INT, note STRING DEFAULT 'new', tags ARRAY<INT>, row_hash BIGINT",
        "CLUSTERED BY (team) INTO 2 BUCKETS");
    options.putAll(parse("scd=1", "ignore=note, tags"));
    sql(
        "INSERT INTO tgt SELECT id, id, IF(id = 1, 'kept', NULL), array(id), row_hash(id, id) FROM (SELECT explode(array(1, 2)) AS id) ids");
    stage("id INT, team INT", "1|2", "2|3", "3|1");

    merge();

    assertThat(target("id, team, note, tags"))
        .containsExactlyInAnyOrder("1|2|kept|[1]", "2|3|NULL|[2]", "3|1|new|NULL");
  }

  @Test
  @Tag("exhaustive")
  void theRecipesTableIsAdoptedWithOrWithoutANewHashColumn() throws Exception {
    createTarget(ID_NAME + ", `hash` INT, end_date DATE");
    sql("INSERT INTO tgt VALUES (1, 'a', 128, NULL), (2, 'a', 159, NULL)");
    options.putAll(
        parse("valid_from=none", "valid_to=end_date", "as_of=2026-01-02", "ignore=hash"));
    stage(ID_NAME, "1|a", "2|b");
    assertRefused(
        "MERGE_BAD_TARGET", List.of("hash is INT", "merge.ignore"), "hash=hash", "ignore=");

    merge("hash=none");
    assertThat(target("id, name, end_date"))
        .containsExactlyInAnyOrder("1|a|NULL", "2|a|2026-01-02", "2|b|NULL");

    assertThat(run("rehash.hql")).containsExactly("3");
    assertThat(failure(() -> run("rehash.hql", "hash=row_hsah")))
        .contains("The nearest name is row_hash");
    assertWritesNothing("2|0|0|0|2|0|0|0", "as_of=2026-01-03");
  }

  @Test
  @OnHivesTables
  @Tag("exhaustive")
  void otherComparedColumnsAreRefusedUntilARehashAndWideningNeedsNothing() throws Exception {
    createTarget(
        "id INT, qty INT, code INT, stamp STRING, row_hash BIGINT, valid_from INT, valid_to INT");
    options.put("sequence", "seq");
    Path rows =
        stage(
            "id INT, qty INT, code INT, stamp STRING, seq INT",
            "1|1|1|x|1",
            "1|1|1|x|5",
            "1|2|1|x|7");
    merge();
    sql("ALTER TABLE tgt CHANGE qty qty BIGINT");
    write(rows, "1|2|1|x|9");
    assertWritesNothing("1|0|0|0|1|0|0|0");

    write(rows, "1|2|1|x|10");
    assertRefused("MERGE_BAD_OPTION", List.of("merge.redefine=true"), "ignore=stamp");
    sql("ALTER TABLE tgt CHANGE code code STRING");
    assertWritesNothing("1|0|0|0|1|0|0|0", "dry_run=true");
    options.put("ignore", "stamp");
    assertThat(failure(() -> run("rehash.hql", "sequence=")))
        .contains("MERGE_BAD_OPTION", "tgt__events");
    assertThat(run("rehash.hql")).containsExactly("2");
    write(rows, "1|2|1|y|10", "1|3|1|y|3", "1|2|1|x|7");
    merge();

    assertThat(target("qty, valid_from, valid_to"))
        .containsExactlyInAnyOrder("1|1|3", "3|3|5", "1|5|7", "2|7|NULL");
  }

  @Test
  @OnlyInHive
  void checkNamesTheKeysAtFaultInAnyTable() throws Exception {
    stage(
        ID_NAME + ", valid_from INT, valid_to INT, now BOOLEAN",
        "1|a|1|2|false",
        "1|b|2|3|false",
        "1|b|4|99|true",
        "2|a|1|99|true",
        "2|b|2|\\N|true",
        "3|a|1|5|false",
        "3|b|4|99|true",
        "4|a|5|3|false",
        "5|a|1|3|false",
        "5|b|3|3|false",
        "5|a|3|99|true",
        "6|a|1|99|false",
        "7|a|\\N|99|true",
        "\\N|a|1|99|true");
    sql("CREATE VIEW tgt AS SELECT *, row_hash(id, IF(id = 4, 'old', name)) AS row_hash FROM src");
    options.keySet().removeAll(Set.of("source", "scd"));
    setOptions("open_end=99", "current=now");
    List<String> rows = new ArrayList<>();
    for (String statement : HqlScript.statements(Servers.script("check.hql"))) {
      rows.addAll(sql(statement));
    }

    assertThat(rows.subList(2, rows.size()))
        .containsExactly(
            "empty_interval|1|5",
            "inverted_interval|1|4",
            "missing_start|1|7",
            "needless_version|1|5",
            "null_key|1|NULL",
            "overlap|2|2",
            "overlap|2|3",
            "stale_hash|1|4",
            "two_open_rows|1|2",
            "wrong_current|1|6",
            "blocks|transactional|" + database + ".tgt is not a full ACID table");
  }
}
