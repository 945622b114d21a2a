package org.hivemerge.benchmarks;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * The data, as SQL. At scale 1 the target has 1.3 million rows of 100 columns, and the increment
 * has 40,000 changed, 30,000 unchanged and 30,000 new rows, with keys spread evenly over the
 * target.
 */
record Workload(double scale) {
  private static final int VALUE_COLUMNS = 99;

  /** Of each 130 keys in the target, 4 change and 3 come again unchanged. 3 more are new. */
  private static final int BLOCK = 130;

  private static final List<String> TYPES =
      List.of("STRING", "INT", "DECIMAL(12,2)", "STRING", "DOUBLE", "DATE", "BIGINT", "TIMESTAMP");

  long targetRows() {
    return blocks() * BLOCK;
  }

  String columnDefinitions() {
    return "id BIGINT, " + values(column -> "c" + column + " " + type(column));
  }

  String columnNames() {
    return "id, " + values(column -> "c" + column);
  }

  /** The rows that the target starts with. Their keys are even. */
  String initialRows() {
    return rows("SELECT 2 * n AS id, 0 AS revision FROM " + numbers(BLOCK));
  }

  /** The staged rows. New keys are odd, so that they fall between the old ones. */
  String increment() {
    String place = "n % 10";
    return rows(
        ("SELECT 2 * (n DIV 10 * %d + %s * 13) + IF(%2$s >= 7, 1, 0) AS id,"
                + " IF(%2$s < 4, 1, 0) AS revision FROM %s")
            .formatted(BLOCK, place, numbers(10)));
  }

  private long blocks() {
    return Math.max(1, Math.round(10_000 * scale));
  }

  private String numbers(int perBlock) {
    return ("(SELECT CAST(block AS BIGINT) * %d + place AS n"
            + " FROM (SELECT posexplode(split(space(%d), ' ')) AS (block, blank)) blocks"
            + " LATERAL VIEW posexplode(split(space(%d), ' ')) places AS place, nothing) numbers")
        .formatted(perBlock, blocks() - 1, perBlock - 1);
  }

  private static String rows(String keys) {
    return "SELECT id, " + values(Workload::value) + " FROM (" + keys + ") generated";
  }

  /** Pseudo-random, with ranges that differ by column, so that ORC compresses it like real data. */
  private static String value(int column) {
    String seed = column % 10 == 1 ? "(id + revision)" : "id";
    int range = new int[] {50, 1_000, 20_000, 300, 1_000_000}[column % 5];
    String number =
        "CAST(pmod(pmod(%s * %d, 2147483647) * pmod(%1$s, 8191), 2147483629) %% %d AS INT)"
            .formatted(seed, 48_271L + 7_919L * column, range);
    return switch (type(column)) {
      case "STRING" -> "concat('value-', " + number + ")";
      case "DECIMAL(12,2)" -> "CAST(" + number + " * 0.01 AS DECIMAL(12,2))";
      case "DOUBLE" -> number + " / 8";
      case "DATE" -> "date_add(DATE '2000-01-01', " + number + " % 9000)";
      case "TIMESTAMP" -> "TIMESTAMP '2020-01-01 00:00:00' + INTERVAL (" + number + ") SECOND";
      default -> "CAST(" + number + " AS " + type(column) + ")";
    };
  }

  private static String type(int column) {
    return TYPES.get((column - 1) % TYPES.size());
  }

  private static String values(IntFunction<String> ofColumn) {
    return IntStream.rangeClosed(1, VALUE_COLUMNS).mapToObj(ofColumn).collect(joining(", "));
  }
}
