package org.hivemerge.it.merges;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.hivemerge.it.HiveTest;
import org.hivemerge.it.OnHivesTables;
import org.hivemerge.it.OnlyInHive;
import org.hivemerge.it.Servers;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** delete_when, and rows that move between partitions. */
public class DeletesIT extends HiveTest {
  @Test
  @Tag("exhaustive")
  void aDeleteNeedsOnlyItsKeyAndANullPredicateDeletesNothing() throws Exception {
    createTarget("id INT, qty INT" + HISTORY);
    options.put("delete_when", "`Op` = 'D' -- or; 'x'");
    Path rows = stage("id STRING, qty STRING, op STRING", "1|1|I", "2|1|I", "3|1|\\N", "4|1|I");
    merge("as_of=2026-01-01");

    write(rows, "1|junk|D", "01|\\N|D", "2|\\N|D", "3|2|\\N", "5|1|I", "9|1|D");
    assertThat(merge("as_of=2026-01-02")).isEqualTo("6|1|1|1|1|2|0|0");
    // A second batch of that day takes one delete back, and deletes what the first began.
    write(rows, "1|\\N|D", "2|1|U", "3|\\N|D", "5|\\N|D");
    assertThat(merge("as_of=2026-01-02")).isEqualTo("4|0|1|0|1|2|0|0");

    assertThat(target("id, qty, valid_from, valid_to"))
        .containsExactlyInAnyOrder(
            "1|1|2026-01-01|2026-01-02",
            "2|1|2026-01-01|NULL",
            "3|1|2026-01-01|2026-01-02",
            "4|1|2026-01-01|NULL");
    write(rows, "4|1|U", "4|1|D");
    assertRefused("MERGE_DUPLICATE_KEY", List.of("id = 4"));
    write(rows, "4.5|1|D");
    assertRefused("MERGE_LOSSY_CAST", List.of("'4.5'"));
  }

  @Test
  void aPredicateThatIsNoneIsRefusedByName() throws Exception {
    createTarget(ID_NAME + HISTORY);
    stage(ID_NAME + ", op STRING", "1|a|D");

    assertRefused(
        "MERGE_BAD_OPTION",
        List.of("delete_when", "opp", "nearest name is op"),
        "delete_when=opp = 'D'");
    assertRefused("MERGE_BAD_OPTION", List.of("not BOOLEAN"), "delete_when=op");
    for (String broken :
        List.of(
            "op = ", "op = 'D') OR (true", "op = 'D' LIMIT 1", "op IN (SELECT name FROM tgt)")) {
      assertRefused(
          "MERGE_BAD_OPTION", List.of("must be a SQL predicate"), "delete_when=" + broken);
    }
    assertRefused(
        "MERGE_BAD_OPTION",
        List.of("merge.scope", "region"),
        "delete_when=op = 'D'",
        "snapshot=true",
        "scope=region = 'east'");
  }

  @Test
  @OnlyInHive
  void theDriversExample() throws Exception {
    session.runScript(Servers.script("examples/drivers.hql"));

    assertThat(joined(session.runScript(Servers.script("merge.hql"))))
        .containsExactly("5|0|1|2|1|1|0|0");
    assertThat(sql("SELECT id, city, ratings FROM drivers"))
        .containsExactlyInAnyOrder("2|oslo|5", "3|lima|4", "4|lima|2");
  }

  @Test
  @OnlyInHive
  @Tag("exhaustive")
  void theDriversExampleByStoredCity() throws Exception {
    session.runScript(Servers.script("examples/drivers.hql"));
    session.runScript(Servers.script("examples/drivers-by-stored-city.hql"));
    session.runScript(Servers.script("merge.hql"));

    assertThat(sql("SELECT id, city, ratings FROM drivers"))
        .containsExactlyInAnyOrder("2|oslo|5", "4|lima|2");
  }

  @Test
  @OnHivesTables
  @Tag("exhaustive")
  void rowsMoveIntoAndOutOfNullPartitions() throws Exception {
    createTarget("id INT, row_hash BIGINT", "PARTITIONED BY (city STRING, zone INT)");
    options.putAll(parse("scd=1", "delete_when=gone"));
    Path rows =
        stage(
            "id INT, city STRING, zone INT, gone BOOLEAN",
            "1|\\N|\\N|false",
            "2|oslo|1|false",
            "3|\\N|1|false",
            "4|\\N|\\N|false");
    merge();

    write(rows, "1|oslo|1|false", "2|\\N|\\N|false", "3|\\N|1|false", "4|x|\\N|true");
    assertThat(merge()).isEqualTo("4|0|0|2|1|1|0|0");

    assertThat(target("id, city, zone"))
        .containsExactlyInAnyOrder(
            "1|oslo|1", "2|__HIVE_DEFAULT_PARTITION__|NULL", "3|__HIVE_DEFAULT_PARTITION__|1");
  }
}
