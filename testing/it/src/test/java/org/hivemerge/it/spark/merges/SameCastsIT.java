package org.hivemerge.it.spark.merges;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.hivemerge.it.spark.rig.BothEnginesTest;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Each value is cast, or set aside with the same reason, alike in Hive and in Spark with ANSI mode
 * off and on.
 */
class SameCastsIT extends BothEnginesTest {
  private static final List<String> NUMBERS =
      List.of("BOOLEAN", "TINYINT", "BIGINT", "FLOAT", "DOUBLE", "DECIMAL(6,2)", "DECIMAL(38,10)");
  private static final List<String> TIMES = List.of("DATE", "TIMESTAMP");
  private static final List<String> TEXTS = List.of("STRING", "VARCHAR(4)", "CHAR(4)");

  static Stream<Arguments> sources() {
    List<String> numbers = Stream.concat(NUMBERS.stream(), TEXTS.stream()).toList();
    List<String> times = Stream.concat(TIMES.stream(), TEXTS.stream()).toList();
    return Stream.of(
        Arguments.of(
            List.of("STRING"),
            Stream.of(NUMBERS, TIMES, TEXTS, List.of("BINARY")).flatMap(List::stream).toList(),
            List.of(
                "",
                " ",
                "0",
                "-0",
                " 12 ",
                "+1",
                "01",
                "1.",
                ".5",
                "1.0",
                "1.9",
                "1e2",
                "1E400",
                "1e-400",
                "1e999999999",
                "128",
                "9223372036854775808",
                "16777217",
                "0.1",
                "9999.995",
                "1,5",
                "1.5d",
                "0x10",
                "NaN",
                "-Infinity",
                "Y",
                "off",
                "null",
                "ab  ",
                "abcd ",
                "𠮷𠮷𠮷𠮷",
                "\"\\\t",
                "2026-01-05",
                "2026-1-5",
                "2026-02-30",
                "1582-10-10",
                "0000-01-01",
                "2026-01-05 00:00",
                "2026-03-08 02:30:00.123456789",
                "2026-01-05T01:00+01:00",
                "20260105")),
        Arguments.of(
            List.of("BOOLEAN", "BIGINT", "FLOAT", "DOUBLE", "DECIMAL(25,3)"),
            numbers,
            List.of(
                "true",
                "false",
                "0",
                "1",
                "-0.0",
                "2",
                "0.1",
                "0.5",
                "1.255",
                "100",
                "128",
                "9999.995",
                "16777217",
                "9007199254740993",
                "1e20",
                "NaN",
                "Infinity")),
        Arguments.of(
            List.of("DATE", "TIMESTAMP"),
            times,
            List.of(
                "2026-01-05",
                "0001-01-01",
                "1582-10-10",
                "2026-03-08 02:30:00",
                "2026-01-05 00:00:00.12",
                "1969-12-31 23:59:59.5")),
        Arguments.of(List.of("BINARY"), TEXTS, List.of("", "YWIg", "w6k=", "/w==", "YWJjZGU=")));
  }

  /** Each row has a value in one column alone, so that a loss sets no other value aside. */
  @ParameterizedTest(name = "from {0}")
  @MethodSource("sources")
  void aValueFaresAlike(List<String> fromTypes, List<String> toTypes, List<String> values)
      throws Exception {
    List<String> from = new ArrayList<>();
    List<String> to = new ArrayList<>();
    List<String> shown = new ArrayList<>();
    List<String> rows = new ArrayList<>();
    for (String fromType : fromTypes) {
      for (String toType : toTypes) {
        String column =
            (fromType + "_to_" + toType).replaceAll("\\W", "_").toLowerCase(Locale.ROOT);
        values.forEach(value -> rows.add(rows.size() + "|" + "\\N|".repeat(from.size()) + value));
        from.add(column + " " + fromType);
        to.add(column + " " + toType);
        shown.add(
            "concat('%s=', %s)"
                .formatted(
                    column,
                    (toType.equals("BINARY") ? "hex(%s)" : "CAST(%s AS STRING)")
                        .formatted(column)));
      }
    }
    stage("id INT, " + String.join(", ", from), rows.toArray(String[]::new));
    options.putAll(parse("scd=1", "max_rejected=1"));

    Map<Runner, List<String>> results = new EnumMap<>(Runner.class);
    for (Runner runner : Runner.values()) {
      String table = runner + "_tgt";
      sql(
          "CREATE TABLE %s (id INT, %s, row_hash BIGINT)%s"
              .formatted(table, String.join(", ", to), ACID));
      use(runner);
      merge("target=" + table);
      List<String> result =
          new ArrayList<>(
              sql(
                  "SELECT id, coalesce(%s), row_hash FROM %s"
                      .formatted(String.join(", ", shown), table)));
      result.addAll(
          sql(
              "SELECT code, reason, regexp_replace(source_row, ',\"\\\\w+\":null', ''), key_digest FROM %s__rejected"
                  .formatted(table)));
      results.put(runner, result);
    }

    assertThat(results.get(Runner.HIVE)).hasSameSizeAs(rows);
    for (Runner spark : List.of(Runner.SPARK3, Runner.SPARK4)) {
      assertThat(without(results.get(spark), results.get(Runner.HIVE)))
          .as("%s, where Hive has %s", spark, without(results.get(Runner.HIVE), results.get(spark)))
          .isEmpty();
      assertThat(results.get(spark)).hasSameSizeAs(rows);
    }
  }

  private static List<String> without(List<String> rows, List<String> others) {
    return rows.stream().filter(row -> !others.contains(row)).sorted().toList();
  }
}
