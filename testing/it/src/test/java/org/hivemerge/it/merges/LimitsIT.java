package org.hivemerge.it.merges;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.hivemerge.it.Fault;
import org.hivemerge.it.HiveTest;
import org.hivemerge.it.Servers;
import org.hivemerge.sandbox.HiveRelease;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Tables, options and servers on which Hive alone would fail without naming a cause. */
class LimitsIT extends HiveTest {
  @Test
  @EnabledIfSystemProperty(
      named = "hive.release",
      matches = "HIVE4",
      disabledReason = "Hive 3 has no SURROGATE_KEY")
  @Tag("exhaustive")
  void eachNewRowGetsASurrogateKeyAndAnUpdatedOneKeepsIt() throws Exception {
    String columns = ID_NAME + ", sk BIGINT DEFAULT SURROGATE_KEY(), row_hash BIGINT";
    createTarget(columns + ", valid_from BIGINT, valid_to BIGINT");
    sql("CREATE TABLE latest (" + columns + ") PARTITIONED BY (p INT)" + ACID);
    options.putAll(parse("ignore=sk", "new_columns=ignore"));
    Path rows = stage(ID_NAME + ", p INT", "1|a|1", "2|a|2");
    merge("as_of=1");
    merge("target=latest", "scd=1");
    List<String> given = sql("SELECT id, sk FROM latest");
    write(rows, "1|b|2", "3|a|1");
    merge("as_of=2");
    merge("target=latest", "scd=1");
    assertThat(target("sk")).hasSize(4).doesNotHaveDuplicates().doesNotContain("NULL");
    assertThat(sql("SELECT id, sk FROM latest")).containsAll(given);
    assertThat(sql("SELECT sk FROM latest"))
        .hasSize(3)
        .doesNotHaveDuplicates()
        .doesNotContain("NULL");
  }

  @Test
  @Tag("core")
  void aPredicatePastTheLimitIsRefused() throws Exception {
    createTarget(ID_NAME + HISTORY);
    stage(ID_NAME, "1|a");
    assertRefused(
        "MERGE_BAD_OPTION",
        List.of("4000 operators, but the limit is 2000"),
        "delete_when=" + chain(4000));
    assertRefused(
        "MERGE_BAD_OPTION",
        List.of("merge.scope"),
        "snapshot=true",
        "scope=" + "NOT ".repeat(15_000) + "id = 1");
  }

  @Test
  @Tag("exhaustive")
  void aPredicateAtTheLimitWorks() throws Exception {
    createTarget(ID_NAME + HISTORY);
    stage(ID_NAME, "1|a", "2|7");
    assertThat(merge("delete_when=" + chain(2000))).isEqualTo("2|0|1|0|1|0|0|0");
    stage(ID_NAME, "3|a");
    assertThat(merge("snapshot=true", "max_delete=1", "scope=" + chain(2000)))
        .isEqualTo("1|0|1|0|0|0|0|0");
  }

  @Test
  @Tag("core")
  void anErasureByAnotherKeyThanTheTablesIsRefused() throws Exception {
    createTarget(ID_NAME + HISTORY);
    sql("ALTER TABLE tgt SET TBLPROPERTIES ('merge.key'='id')");
    stage(ID_NAME, "1|a");
    assertThat(failure(() -> run("erase.hql", "key=name")))
        .contains("MERGE_BAD_OPTION", "is merged by id");
    assertThat(sql("SHOW TABLES")).containsExactlyInAnyOrder("src", "tgt");
  }

  @Test
  @Tag("core")
  @Tag("exhaustive")
  void aSideTablesNameMustFitTheMetastore() throws Exception {
    String name = "t".repeat(Servers.RELEASE == HiveRelease.HIVE3 ? 124 : 250);
    sql("CREATE TABLE " + name + " (id INT, row_hash BIGINT)" + ACID);
    stage("id INT, seq INT", "1|1");
    options.putAll(parse("target=" + name, "scd=1", "sequence=seq"));
    for (String script : List.of("merge.hql", "erase.hql")) {
      assertThat(failure(() -> run(script))).contains("MERGE_BAD_TARGET", "too long", "Rename");
    }
  }

  @Test
  @Tag("core")
  void llapAloneNeedsPermanentFunctions() throws Exception {
    createTarget(ID_NAME + HISTORY);
    stage(ID_NAME, "1|a");
    sql("SET hive.execution.mode=llap");
    sql("SET hive.llap.execution.mode=only");
    assertRefused("MERGE_BAD_SERVER", List.of("install-permanent.hql"));
  }

  @Test
  @EnabledIfSystemProperty(
      named = "hive.release",
      matches = "HIVE4",
      disabledReason = "Hive 3 has no hive.conf.locked.list")
  @Tag("exhaustive")
  void aSettingThatIgnoresChangesIsNoticed() throws Exception {
    createTarget(ID_NAME + ", row_hash BIGINT");
    sql("INSERT INTO tgt VALUES (1, 'abc', 1), (2, 'ｱ', 2), (3, '𠮷', 3)");
    stage(ID_NAME);
    options.put("scd", "1");
    lock("hive.optimize.index.filter");
    assertThat(merge("snapshot=true", "scope=name = 'ｱ'", "max_delete=1"))
        .isEqualTo("0|0|0|0|0|1|0|0");
    assertThat(run("check.hql"))
        .anyMatch(row -> row.startsWith("risks|hive.optimize.index.filter|"));
    lock("hive.vectorized.execution.enabled");
    lock("hive.vectorized.adaptor.suppress.evaluate.exceptions");
    assertRefused("MERGE_BAD_SERVER", List.of("suppress.evaluate.exceptions is locked"));
  }

  /** The setting is Hive 4's default, and the manual asks for it on Hive 3. */
  @Test
  @Tag("exhaustive")
  void aClosedVersionKeepsTheValueOfARenamedColumn() throws Exception {
    createTarget("id INT, old_name STRING" + HISTORY);
    stage("id INT, old_name STRING", "1|a");
    merge("as_of=2026-01-01");
    sql("ALTER TABLE tgt CHANGE old_name name STRING");
    stage(ID_NAME, "1|b");
    if (Servers.RELEASE == HiveRelease.HIVE3) {
      assertRefused(
          "MERGE_BAD_TARGET",
          List.of("renamed", "orc.force.positional.evolution"),
          "as_of=2026-01-02");
      assertThat(failure(() -> run("rehash.hql"))).contains("MERGE_BAD_TARGET", "renamed");
      sql("SET orc.force.positional.evolution=true");
    }
    merge("as_of=2026-01-02");

    assertThat(history())
        .containsExactlyInAnyOrder("1|a|2026-01-01|2026-01-02", "1|b|2026-01-02|NULL");
  }

  private void lock(String setting) throws SQLException {
    sql("SET " + setting + "=true");
    sql("SET hivevar:fault.locked=" + setting);
    Fault.LOCK_SETTINGS.happen(session);
  }

  private static String chain(int terms) {
    return IntStream.range(0, terms)
        .mapToObj(i -> "name='" + i + "'")
        .collect(Collectors.joining(" OR "));
  }
}
