package org.hivemerge.it.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.hivemerge.hive.client.HqlScript;
import org.hivemerge.it.HiveTest;
import org.hivemerge.it.Servers;
import org.hivemerge.it.values.StoredValuesIT;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** The comparison does the work of the fetch. */
@EnabledIfSystemProperty(
    named = "hive.release",
    matches = "HIVE4",
    disabledReason = "Hive 3 folds no jobs")
class TinyTablesIT extends HiveTest {

  @Test
  void aBatchTakesTwoJobsAndReadsItsSourceInOnlyOne() throws Exception {
    createTarget(ID_NAME + ", note STRING" + HISTORY, "PARTITIONED BY (region STRING)");
    options.put("ignore", "note");
    Path rows = stage(ID_NAME + ", region STRING", "1|a|east", "2|a|east", "3|\\N|\\N");
    merge("as_of=2026-01-01");
    write(rows, "1|b|west", "1|b|west", "2|a|east", "3|c|\\N", "4|\\N|east");

    setOptions("as_of=2026-01-02");
    List<String> ran = new ArrayList<>();
    List<String> printed = new ArrayList<>();
    for (String line : HqlScript.statements(Servers.script("merge.hql"))) {
      String variable = line.replaceAll("\\$\\{(.*)}", "$1");
      if (!variable.equals(line) && !sql("SET " + variable).get(0).contains(variable + "=USE ")) {
        ran.add(variable.replace("hivevar:hive_merge.", ""));
      }
      printed.addAll(sql(line));
      if (variable.endsWith(".compare")) {
        write(rows, "1|too late|west");
      }
    }

    assertThat(ran)
        .containsExactly(
            "compare_1",
            "compare_2",
            "compare_3",
            "compare",
            "enter_inspect",
            "apply",
            "enter_prune",
            "report");
    assertThat(printed)
        .containsExactly(
            "Merging %s.src into %1$s.tgt as type 2, as of 2026-01-02. Comparing %1$s.src with %1$s.tgt"
                .formatted(database),
            "The batch passed all checks. Writing 3 keys to " + database + ".tgt",
            "Finished",
            "5|1|1|2|1|0|0|0");
    assertThat(sql("SELECT id, name, note, region FROM tgt WHERE valid_from = '2026-01-02'"))
        .containsExactlyInAnyOrder(
            "1|b|NULL|west", "3|c|NULL|__HIVE_DEFAULT_PARTITION__", "4|NULL|NULL|east");
    assertThat(faultsInTarget()).isEmpty();
  }

  @Test
  @Tag("exhaustive")
  void eachVersionGetsTheValuesOfItsOwnEvent() throws Exception {
    createTarget(ID_NAME + ", row_hash BIGINT, valid_from INT, valid_to INT");
    options.putAll(parse("sequence=seq", "delete_when=name = 'gone'"));
    Path rows = stage(ID_NAME + ", seq INT", "1|c|9", "1|a|1", "1|a|2", "2|x|1", "2|gone|2");
    merge();
    // The late event splits a version, whose second part is a copy of the stored row.
    write(rows, "1|b|5", "1|a|7", "2|y|3");
    merge();

    assertThat(history())
        .containsExactlyInAnyOrder(
            "1|a|1|5", "1|b|5|7", "1|a|7|9", "1|c|9|NULL", "2|x|1|2", "2|y|3|NULL");
  }

  @Test
  void theEdgesOfEveryPlainTypeComeBackAsTheyWereGiven() throws Exception {
    options.put("scd", "1");
    // Some of the texts are long.
    sql("SET " + SMALL_TABLE + "=2000000000");
    StoredValuesIT.assertComeBack(this, StoredValuesIT.edgesOfPlainTypes());
  }

  @Test
  @Tag("exhaustive")
  void soDoYearsOfFiveDigits() throws Exception {
    createTarget("id INT, d DATE, ts TIMESTAMP, row_hash BIGINT");
    sql(
        """
        CREATE TABLE src STORED AS ORC AS SELECT 1 AS id, date_add(DATE '9999-12-31', 2) AS d,
          TIMESTAMP '9999-12-31 10:00:00' + INTERVAL 2 DAYS AS ts""");

    merge("scd=1");

    assertThat(target("datediff(d, DATE '9999-12-31'), row_hash = row_hash(id, d, ts)"))
        .containsExactly("2|true");
  }
}
