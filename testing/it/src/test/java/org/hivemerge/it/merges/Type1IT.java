package org.hivemerge.it.merges;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.hivemerge.it.HiveTest;
import org.hivemerge.it.OnHivesTables;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("core")
public class Type1IT extends HiveTest {
  @BeforeEach
  protected void chooseType1() {
    options.put("scd", "1");
  }

  @Test
  void pairsColumnsByNameAndKeepsCompositeKeysApart() throws Exception {
    createTarget(
        "shop STRING, item STRING, qty INT %s, note STRING, row_hash BIGINT"
            .formatted(isInHive() ? "CHECK (qty IS NOT NULL AND qty > 0) ENABLE" : ""));
    String columns = "NOTE STRING, Qty BIGINT, item STRING, shop STRING";
    options.put("key", "Shop, item");
    stage(columns, "a|1|c|ab", "b|2|bc|a");
    merge();
    stage(columns, "a|9|c|ab", "\\N|3|d|a");

    assertThat(merge()).isEqualTo("2|0|1|1|0|0|0|0");

    assertThat(target("shop, item, qty, note"))
        .containsExactlyInAnyOrder("ab|c|9|a", "a|bc|2|b", "a|d|3|NULL");
    assertWritesNothing("2|0|0|0|2|0|0|0");
    stage(columns, "a|1|\\N|ab");
    assertRefused("MERGE_NULL_KEY", List.of("(shop, item) = ('ab', NULL)"));
  }

  @Test
  @OnHivesTables
  void movesRowsBetweenPartitionsAndBuckets() throws Exception {
    createTarget(
        "id INT, team INT, row_hash BIGINT",
        "PARTITIONED BY (city STRING, floor_number INT) CLUSTERED BY (team) INTO 2 BUCKETS");
    String columns = "id INT, city STRING, floor_number INT, team INT";
    stage(columns, "1|pune|1|1", "2|pune|1|1", "3|\\N|\\N|1", "4|lima|1|1", "5|\\N|\\N|1");
    merge();
    stage(columns, "1|a/b=c%|1|1", "2|pune|1|2", "3|lima|1|1", "4|\\N|1|1", "5|\\N|\\N|1");

    assertThat(merge()).isEqualTo("5|0|0|4|1|0|0|0");

    assertThat(target("id, city, floor_number, team"))
        .containsExactlyInAnyOrder(
            "1|a/b=c%|1|1",
            "2|pune|1|2",
            "3|lima|1|1",
            "4|__HIVE_DEFAULT_PARTITION__|1|1",
            "5|__HIVE_DEFAULT_PARTITION__|NULL|1");
    stage(columns, "1||1|1");
    assertRefused("MERGE_LOSSY_CAST", List.of("partition column city STRING cannot hold ''"));
  }

  @Test
  @OnHivesTables
  void mergesATableOfKeysAloneFromATemporaryTable() throws Exception {
    createTarget("id INT, row_hash BIGINT");
    sql("CREATE TEMPORARY TABLE src STORED AS ORC AS SELECT explode(array(1, 2, 2)) AS id");

    assertThat(merge()).isEqualTo("3|1|2|0|0|0|0|0");

    assertThat(target("id")).containsExactlyInAnyOrder("1", "2");
    assertThat(sql("SHOW TABLES")).containsExactlyInAnyOrder("src", "tgt");
  }

  @Test
  void readsAViewOnlyOnce() throws Exception {
    createTarget("id INT, name VARCHAR(3), luck DOUBLE, nothing DATE, row_hash BIGINT");
    sql("CREATE TABLE raw (" + ID_NAME + ")" + ACID);
    sql("INSERT INTO raw VALUES (1, 'a'), (2, 'b')");
    sql(
        "CREATE VIEW src AS SELECT id, upper(name) AS name, rand() AS luck, NULL AS nothing FROM raw");

    assertThat(merge()).isEqualTo("2|0|2|0|0|0|0|0");

    assertThat(target("id, name, nothing, row_hash = row_hash(id, name, luck)"))
        .containsExactlyInAnyOrder("1|A|NULL|true", "2|B|NULL|true");
    sql("INSERT INTO raw VALUES (3, 'long')");
    assertRefused("MERGE_LOSSY_CAST", List.of("name VARCHAR(3) cannot hold 'LONG' at key 3"));
  }
}
