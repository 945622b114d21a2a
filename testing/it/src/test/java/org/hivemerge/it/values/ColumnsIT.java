package org.hivemerge.it.values;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.hivemerge.it.HiveTest;
import org.hivemerge.it.OnHivesTables;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Columns of every type, name and number. */
@OnHivesTables
public class ColumnsIT extends HiveTest {
  @Test
  @Tag("exhaustive")
  void carriesEveryTypeUnchanged() throws Exception {
    String columns =
        """
        id DECIMAL(20,2), born DATE, code CHAR(4), flag BOOLEAN, tiny TINYINT, small SMALLINT,
        ratio FLOAT, amount DOUBLE, price DECIMAL(8,2), note STRING, short_note VARCHAR(9),
        raw BINARY, seen TIMESTAMP, tags ARRAY<STRING>, scores MAP<STRING,INT>,
        place STRUCT<`date`:DATE,spots:ARRAY<INT>>""";
    String names =
        "id, born, code, flag, tiny, small, ratio, amount, price, note, short_note, raw, seen, tags,"
            + " scores, place";
    createTarget(columns + HISTORY);
    sql("CREATE TABLE src (" + columns + ") STORED AS ORC");
    String rows =
        """
        INSERT OVERWRITE TABLE src SELECT n + 0.5, DATE '1000-03-01', 'ab', true, 1, 2, 0.1,
          CAST('NaN' AS DOUBLE), 1.5, 'one\\ntwo \\\\N \\001 東京', 'a ', unhex('00ff'),
          TIMESTAMP '2020-03-08 02:30:00.123456789', array('x', NULL), map('k', IF(n = 1, %d, 0)),
          named_struct('date', DATE '2026-01-01', 'spots', array(n))
        FROM (SELECT explode(array(1, 1, 2)) AS n) numbers""";
    options.put("key", "id, born, code");
    sql(rows.formatted(1));
    assertThat(merge("as_of=2026-01-01")).isEqualTo("3|1|2|0|0|0|0|0");
    sql(rows.formatted(2));

    assertThat(merge("as_of=2026-01-02")).isEqualTo("3|1|0|1|1|0|0|0");

    assertThat(sql("SELECT " + names + " FROM tgt WHERE valid_to IS NULL"))
        .hasSameElementsAs(sql("SELECT " + names + " FROM src"));
    assertThat(target("id, scores['k'], valid_to, row_hash = row_hash(" + names + ")"))
        .containsExactlyInAnyOrder(
            "1.50|1|2026-01-02|true", "1.50|2|NULL|true", "2.50|0|NULL|true");
  }

  /** The second key is one that gets bloom filters. */
  @ParameterizedTest
  @ValueSource(strings = {"a, b, c, d, e, f, g, h, i, j, k", "b, i, k"})
  @Tag("exhaustive")
  void matchesKeysOfEveryTypeInEitherKindOfJoin(String key) throws Exception {
    String columns =
        """
        a BOOLEAN, b TINYINT, c DECIMAL(8,2), d FLOAT, e DOUBLE, f CHAR(4), g VARCHAR(4), h BINARY,
        i DATE, j TIMESTAMP, k STRING, name STRING""";
    createTarget(columns + HISTORY);
    options.put("key", key);
    String one = "true|-1|1.25|0.1|1e300|ab|a |AP8=|1000-03-01|2020-03-08 02:30:00.123456789||";
    String two = "false|1|-100|-2.5|0|c||YQ==|9999-12-31|1960-01-01 00:00:00.5|é |";
    stage(columns, one + "a", two + "a");
    merge("as_of=2026-01-01");

    stage(columns, one + "b", two + "a");
    assertThat(merge("as_of=2026-01-02")).isEqualTo("2|0|0|1|1|0|0|0");
    sql("SET hive.auto.convert.join=false");
    stage(columns, one + "c", two + "c");
    assertThat(merge("as_of=2026-01-03")).isEqualTo("2|0|0|2|0|0|0|0");

    assertThat(target("c, name, valid_to"))
        .containsExactlyInAnyOrder(
            "1.25|a|2026-01-02",
            "1.25|b|2026-01-03",
            "1.25|c|NULL",
            "-100.00|a|2026-01-03",
            "-100.00|c|NULL");
  }

  /** So many rows that the nested columns are on the streamed side of a map join. */
  @Test
  @Tag("exhaustive")
  void picksAFewNestedRowsFromALargeSource() throws Exception {
    sql(
        """
        CREATE TABLE src STORED AS ORC AS SELECT pos AS id, array(pos) AS tags, map('k', pos) AS scores
        FROM (SELECT posexplode(split(space(4999), ' '))) numbers""");
    createTarget("id INT, tags ARRAY<INT>, scores MAP<STRING,INT>" + HISTORY);
    sql(
        """
        INSERT INTO tgt SELECT *, row_hash(*), DATE '2026-01-01', NULL
        FROM (SELECT id, array(IF(id = 1, 7, id)) AS tags, scores FROM src WHERE id > 0) earlier""");

    assertThat(merge("as_of=2026-01-02")).isEqualTo("5000|0|1|1|4998|0|0|0");

    assertThat(sql("SELECT id, tags, scores, valid_to FROM tgt WHERE id < 2"))
        .containsExactlyInAnyOrder(
            "0|[0]|{\"k\":0}|NULL", "1|[7]|{\"k\":1}|2026-01-02", "1|[1]|{\"k\":1}|NULL");
  }

  @Test
  void keepsNamesAndValuesAsText() throws Exception {
    String columns =
        "`order` STRING, `date` STRING, `default` INT, `it's a b` VARCHAR(9), edit STRING,"
            + " joins STRING, new_order STRING, loss STRING, t STRING";
    sql("CREATE TABLE `table` (" + columns + ", `hash` BIGINT, `from` DATE, `to` DATE)" + ACID);
    options.putAll(
        parse("target=`Table`", "key=`order`", "hash=hash", "valid_from=from", "valid_to=to"));
    String key = "it's; -- ${hivevar:x} Zoë";
    String sourceColumns = columns.replace("VARCHAR(9)", "STRING");
    stage(sourceColumns, key + "|d|1|x|e|j|n|l|t");
    merge("as_of=2026-01-01");
    stage(sourceColumns, key + "|d|2|'|e|j|n|l|t");
    merge("as_of=2026-01-02");

    assertThat(
            sql(
                "SELECT `order`, `date`, `default`, `it's a b`, edit, new_order, `to` FROM `table`"))
        .containsExactlyInAnyOrder(key + "|d|1|x|e|n|2026-01-02", key + "|d|2|'|e|n|NULL");
    stage(sourceColumns, key + "|d|2|far too long|e|j|n|l|t");
    assertThat(failure(this::merge)).contains("MERGE_LOSSY_CAST", "it's a b", key);
  }

  @Test
  @Tag("exhaustive")
  void mergesAThousandColumns() throws Exception {
    String columns = "id INT, " + each(i -> "c" + i + (i % 2 == 0 ? " INT" : " STRING"), ", ");
    createTarget(columns + HISTORY);
    String values = each(Integer::toString, "|");
    stage(columns, "1|" + values, "2|" + values);
    sql("SET hive.stats.column.autogather=false");
    sql("INSERT INTO tgt SELECT *, row_hash(*), DATE '2026-01-01', NULL FROM src");
    sql("SET hive.stats.column.autogather=true");
    stage(columns, "1|" + values + "0", "2|" + values, "3|" + values);

    assertThat(merge("as_of=2026-01-02")).isEqualTo("3|0|1|1|1|0|0|0");

    assertThat(target("id, " + each(i -> "c" + i, ", ") + ", valid_to"))
        .containsExactlyInAnyOrder(
            "1|" + values + "|2026-01-02",
            "1|" + values + "0|NULL",
            "2|" + values + "|NULL",
            "3|" + values + "|NULL");
  }

  private static String each(IntFunction<String> ofColumn, String separator) {
    return IntStream.range(1, 1000).mapToObj(ofColumn).collect(joining(separator));
  }
}
