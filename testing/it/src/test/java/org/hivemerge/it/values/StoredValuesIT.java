package org.hivemerge.it.values;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.hivemerge.it.HiveTest;
import org.hivemerge.it.OnHivesTables;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A value is stored as it was given, or refused. */
@Tag("core")
@OnHivesTables
public class StoredValuesIT extends HiveTest {
  private static final List<String> DAYS =
      List.of(
          "0001-01-01",
          "0999-12-31",
          "1500-02-28",
          "1500-03-01",
          "1582-10-04",
          "1582-10-15",
          "1899-12-31",
          "1969-12-31",
          "1970-01-01",
          "2026-03-08",
          "9999-12-31");

  private static final List<String> TIMES =
      List.of(
          "0001-01-01 00:00:00",
          "1582-10-04 23:59:59.999999999",
          "1582-10-15 00:00:00",
          "1883-11-18 12:01:00",
          "1969-12-31 23:59:58.5",
          "1969-12-31 23:59:59",
          "1969-12-31 23:59:59.000999999",
          "1970-01-01 00:00:00.5",
          "1969-12-31 18:59:59.5",
          "2014-12-31 23:59:59.5",
          "2026-03-08 02:30:00",
          "2026-11-01 01:30:00",
          "9999-12-31 23:59:59.999999999");

  @BeforeEach
  protected void keepTheLatest() {
    options.put("scd", "1");
  }

  @Test
  void theEdgesOfEveryTypeComeBackAsTheyWereGiven() throws Exception {
    Map<String, List<String>> edges = edgesOfPlainTypes();
    // No DataFrame can hold nanoseconds within an array.
    edges.put(
        "ARRAY<TIMESTAMP>",
        TIMES.stream()
            .filter(time -> isInHive() || !time.endsWith("999"))
            .map(time -> time + "\2\\N")
            .toList());
    edges.put("MAP<DATE,STRING>", DAYS.stream().map(day -> day + "\3").toList());
    edges.put("STRUCT<d:DATE,n:DOUBLE>", DAYS.stream().map(day -> day + "\2NaN").toList());
    assertComeBack(this, edges);
  }

  public static Map<String, List<String>> edgesOfPlainTypes() {
    Map<String, List<String>> edges = new LinkedHashMap<>();
    edges.put("BOOLEAN", List.of("true", "false"));
    edges.put("TINYINT", List.of("-128", "127", "0"));
    edges.put("SMALLINT", List.of("-32768", "32767"));
    edges.put("INT", List.of("-2147483648", "2147483647"));
    edges.put("BIGINT", List.of("-9223372036854775808", "9223372036854775807"));
    edges.put("FLOAT", List.of("NaN", "-Infinity", "-0.0", "1.4E-45", "3.4028235E38"));
    edges.put("DOUBLE", List.of("NaN", "Infinity", "-0.0", "4.9E-324", "1.7976931348623157E308"));
    edges.put("DECIMAL(18,4)", List.of("-99999999999999.9999", "0.0001", "0"));
    edges.put("DECIMAL(38,0)", List.of("9".repeat(38), "-" + "9".repeat(38)));
    edges.put("DECIMAL(38,38)", List.of("0." + "9".repeat(38), "-0." + "0".repeat(37) + "1"));
    edges.put("STRING", List.of("", " a ", "NULL", "𠮷ｱ", "\\", "x".repeat(70_000)));
    edges.put("VARCHAR(3)", List.of("", "a ", "𠮷𠮷𠮷"));
    edges.put("CHAR(3)", List.of("", " a", "𠮷𠮷𠮷"));
    edges.put("BINARY", List.of("", "AA==", "//79"));
    edges.put("DATE", DAYS);
    edges.put("TIMESTAMP", TIMES);
    return edges;
  }

  /** Merges rows that mix these values of each type. */
  public static void assertComeBack(HiveTest test, Map<String, List<String>> edges)
      throws Exception {
    List<String> types = List.copyOf(edges.keySet());
    String columns = "id INT, " + each(types, i -> "c" + i + " " + types.get(i), ", ");
    Random random = new Random(11);
    int rows = 200;
    test.stage(
        columns,
        IntStream.range(0, rows)
            .mapToObj(
                id ->
                    id
                        + "|"
                        + each(
                            types,
                            i -> {
                              List<String> values = edges.get(types.get(i));
                              int pick =
                                  id < values.size() ? id : random.nextInt(values.size() + 1);
                              return pick == values.size() ? "\\N" : values.get(pick);
                            },
                            "|"))
            .toArray(String[]::new));
    test.createTarget(columns + ", row_hash BIGINT");

    assertThat(test.merge()).isEqualTo("%d|0|%1$d|0|0|0|0|0".formatted(rows));
    // As text, because the JDBC driver moves times into its own zone and calendar.
    String read =
        "SELECT id, "
            + each(
                types,
                i ->
                    types.get(i).matches("DATE|TIMESTAMP") ? "CAST(c" + i + " AS STRING)" : "c" + i,
                ", ")
            + " FROM ";
    assertThat(test.sql(read + "tgt")).containsExactlyInAnyOrderElementsOf(test.sql(read + "src"));
    assertThat(test.target("row_hash = row_hash(id, " + each(types, i -> "c" + i, ", ") + ")"))
        .containsOnly("true");
    test.assertWritesNothing("%d|0|0|0|%1$d|0|0|0".formatted(rows));
  }

  @Test
  void timesThatOrcWouldChangeAreRefusedWithoutAnyCast() throws Exception {
    String columns = "id INT, ts TIMESTAMP, d DATE";
    createTarget(columns + ", row_hash BIGINT");
    stage(
        columns,
        "1|1969-12-31 23:59:59.5|\\N",
        "2|\\N|1582-10-10",
        "3|\\N|0000-01-01",
        "4|1582-10-05 12:00:00|\\N",
        "5|1960-01-01 00:00:00|1500-01-01");
    assertRefused(
        "MERGE_LOSSY_CAST",
        List.of(
            "ts TIMESTAMP cannot hold 1969-12-31T23:59:59.500 at key 1",
            "1582-10-10 at key 2",
            "at key 3",
            "at key 4"));
  }

  @Test
  void soAreTheyInKeysSequencesAndNestedColumns() throws Exception {
    String nested = "a ARRAY<DATE>, m MAP<STRING,STRUCT<t:TIMESTAMP>>";
    createTarget(
        "ts TIMESTAMP, " + nested + ", row_hash BIGINT, valid_from TIMESTAMP, valid_to TIMESTAMP");
    String fine = "2026-01-0%d 00:00:00";
    String changed = "1969-12-31 23:59:59.5";
    stage(
        "ts STRING, seq TIMESTAMP, " + nested,
        changed + "|" + fine.formatted(1),
        fine.formatted(2) + "|" + changed,
        fine.formatted(3) + "|" + fine.formatted(1) + "|2026-01-01\0021582-10-14",
        fine.formatted(4) + "|" + fine.formatted(1) + "|\\N|k\3" + changed);
    assertRefused(
        "MERGE_LOSSY_CAST",
        List.of(
            "column ts TIMESTAMP",
            "column seq TIMESTAMP",
            "column a array<date> cannot hold 1582-10-14",
            "column m map<"),
        "scd=2",
        "key=ts",
        "sequence=seq");
  }

  @Test
  @Tag("exhaustive")
  void partitionsThatHiveCouldNotAddAreNamed() throws Exception {
    createTarget(ID_NAME + ", row_hash BIGINT", "PARTITIONED BY (p STRING)");
    Path rows = stage(ID_NAME + ", p STRING", "1|x|east", "2|x|west ");
    merge();
    write(rows, "2|y|east ", "3|x|east ");
    assertRefused("MERGE_LOSSY_CAST", List.of("'east ' beside 'east'"));
    write(rows, "2|y|" + "é".repeat(127));
    assertRefused("MERGE_LOSSY_CAST", List.of("column p", "255 bytes"));
    assertThat(target("id, p")).containsExactlyInAnyOrder("1|east", "2|west ");
  }

  @Test
  @Tag("exhaustive")
  void aDecimalPartitionKeepsItsValue() throws Exception {
    createTarget(ID_NAME + HISTORY, "PARTITIONED BY (p DECIMAL(4,2))");
    Path rows = stage(ID_NAME + ", p DECIMAL(4,2)", "1|old|7.50", "2|old|20");
    options.put("scd", "2");
    merge("as_of=2026-01-01");
    write(rows, "1|new|7.50", "2|new|20");
    merge("as_of=2026-01-02");

    assertThat(target("id, name, p, valid_to"))
        .containsExactlyInAnyOrder(
            "1|old|7.50|2026-01-02",
            "1|new|7.50|NULL",
            "2|old|20.00|2026-01-02",
            "2|new|20.00|NULL");
  }

  private static String each(List<String> types, IntFunction<String> text, String separator) {
    return IntStream.range(0, types.size()).mapToObj(text).collect(Collectors.joining(separator));
  }
}
