package org.hivemerge.benchmarks.tables;

import java.util.List;
import java.util.Locale;

/** A kind of generated data. */
public enum Shape {
  /** Many short values under a BIGINT key. None is NULL, and most repeat. */
  WIDE(
      100,
      "BIGINT",
      "STRING",
      "INT",
      "DECIMAL(12,2)",
      "STRING",
      "DOUBLE",
      "DATE",
      "BIGINT",
      "TIMESTAMP"),

  /**
   * Fewer columns under a random STRING key. Most hold longer texts, and a fifth of the values are
   * NULL.
   */
  TEXT(
      25,
      "STRING",
      "STRING",
      "STRING",
      "DATE",
      "STRING",
      "DECIMAL(12,2)",
      "STRING",
      "TIMESTAMP",
      "STRING");

  final int width;
  private final String keyType;

  @SuppressWarnings("ImmutableEnumChecker") // List.of makes it.
  private final List<String> types;

  Shape(int width, String keyType, String... types) {
    this.width = width;
    this.keyType = keyType;
    this.types = List.of(types);
  }

  /** The key is column 0. */
  public String type(int column) {
    return column == 0 ? keyType : types.get((column - 1) % types.size());
  }

  /** It is made of the number id. */
  String key() {
    return this == TEXT ? "md5(CAST(id AS STRING)) AS id" : "id";
  }

  /** Pseudo-random, with ranges that differ by column, so that ORC compresses it like real data. */
  String value(int column) {
    String seed = column % 10 == 1 ? "(id + revision)" : "id";
    int range = new int[] {50, 1_000, 20_000, 300, 1_000_000}[column % 5];
    String number =
        "CAST(pmod(pmod(%s * %d, 2147483647) * pmod(%1$s, 8191), 2147483629) %% %d AS INT)"
            .formatted(seed, 48_271L + 7_919L * column, range);
    String value =
        switch (type(column)) {
          // The revision, so that no change is lost in a range as small as this.
          case "STRING" ->
              "concat(%s, %s)"
                  .formatted(
                      column == 1 ? "IF(revision = 0, 'value-', 'other-')" : "'value-'",
                      this == TEXT
                          ? "substr(sha1(CAST(%s AS STRING)), %1$s %% 30)".formatted(number)
                          : number);
          case "DECIMAL(12,2)" -> "CAST(" + number + " * 0.01 AS DECIMAL(12,2))";
          case "DOUBLE" -> number + " / 8";
          case "DATE" ->
              "date_add(DATE '%d-01-01', %s %% 9000)".formatted(this == TEXT ? 1960 : 2000, number);
          case "TIMESTAMP" -> "TIMESTAMP '2020-01-01 00:00:00' + INTERVAL (" + number + ") SECOND";
          default -> "CAST(" + number + " AS " + type(column) + ")";
        };
    return this == TEXT && column > 1
        ? "IF(pmod(id * %d, 1009) < 202, NULL, %s)".formatted(31 * column, value)
        : value;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
