package org.hivemerge.benchmarks.tables;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** The generated tables' columns: a BIGINT key, and then a mix of types. */
public record Columns(int width) {
  private static final List<String> TYPES =
      List.of("STRING", "INT", "DECIMAL(12,2)", "STRING", "DOUBLE", "DATE", "BIGINT", "TIMESTAMP");

  /** A table of the numbers n from 0 up to, but not including, blocks times perBlock. */
  public static String numbers(long blocks, int perBlock) {
    return ("(SELECT CAST(block AS BIGINT) * %d + place AS n"
            + " FROM (SELECT posexplode(split(space(%d), ' ')) AS (block, blank)) blocks"
            + " LATERAL VIEW posexplode(split(space(%d), ' ')) places AS place, nothing) numbers")
        .formatted(perBlock, blocks - 1, perBlock - 1);
  }

  public String definitions() {
    return "id BIGINT, " + values(column -> "c" + column + " " + type(column));
  }

  /** The same with text in place of each decimal, date and timestamp. */
  public String definitionsToCast() {
    return "id BIGINT, "
        + values(column -> "c" + column + " " + (comesAsText(column) ? "STRING" : type(column)));
  }

  public String castToText() {
    return casts(column -> "STRING");
  }

  public String castBack() {
    return casts(Columns::type);
  }

  /** The select list that gives plain ORC's columns the types that Spark sees in an ACID table. */
  public String inSpark() {
    return "id, "
        + values(
            column ->
                type(column).equals("TIMESTAMP")
                    ? "CAST(c%d AS TIMESTAMP_NTZ) AS c%1$d".formatted(column)
                    : "c" + column);
  }

  public String names() {
    return "id, " + values(column -> "c" + column);
  }

  /** A list with an entry for each column but the key. In the pattern, @ stands for its name. */
  public String each(String pattern) {
    return values(column -> pattern.replace("@", "c" + column));
  }

  /** Whole rows, from a query with the columns id and revision. */
  public String rows(String keys) {
    return "SELECT " + expressions() + " FROM (" + keys + ") generated";
  }

  /** The select list of such rows. */
  public String expressions() {
    return "id, " + values(Columns::value);
  }

  /** Pseudo-random, with ranges that differ by column, so that ORC compresses it like real data. */
  private static String value(int column) {
    String seed = column % 10 == 1 ? "(id + revision)" : "id";
    int range = new int[] {50, 1_000, 20_000, 300, 1_000_000}[column % 5];
    String number =
        "CAST(pmod(pmod(%s * %d, 2147483647) * pmod(%1$s, 8191), 2147483629) %% %d AS INT)"
            .formatted(seed, 48_271L + 7_919L * column, range);
    return switch (type(column)) {
      // The revision, so that no change is lost in a range as small as this.
      case "STRING" ->
          "concat("
              + (column == 1 ? "IF(revision = 0, 'value-', 'other-')" : "'value-'")
              + ", "
              + number
              + ")";
      case "DECIMAL(12,2)" -> "CAST(" + number + " * 0.01 AS DECIMAL(12,2))";
      case "DOUBLE" -> number + " / 8";
      case "DATE" -> "date_add(DATE '2000-01-01', " + number + " % 9000)";
      case "TIMESTAMP" -> "TIMESTAMP '2020-01-01 00:00:00' + INTERVAL (" + number + ") SECOND";
      default -> "CAST(" + number + " AS " + type(column) + ")";
    };
  }

  public static String type(int column) {
    return column == 0 ? "BIGINT" : TYPES.get((column - 1) % TYPES.size());
  }

  private String casts(IntFunction<String> type) {
    return "id, "
        + values(
            column ->
                comesAsText(column)
                    ? "CAST(c%d AS %s) AS c%1$d".formatted(column, type.apply(column))
                    : "c" + column);
  }

  private static boolean comesAsText(int column) {
    return type(column).matches("DECIMAL.*|DATE|TIMESTAMP");
  }

  private String values(IntFunction<String> ofColumn) {
    return IntStream.range(1, width).mapToObj(ofColumn).collect(joining(", "));
  }
}
