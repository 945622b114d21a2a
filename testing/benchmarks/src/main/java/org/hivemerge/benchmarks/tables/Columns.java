package org.hivemerge.benchmarks.tables;

import static java.util.stream.Collectors.joining;

import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** The generated tables' columns: the key id, and then a mix of types. */
public record Columns(Shape shape, int width) {
  public Columns(Shape shape) {
    this(shape, shape.width);
  }

  public Columns(int width) {
    this(Shape.WIDE, width);
  }

  /** A table of the numbers n from 0 up to, but not including, blocks times perBlock. */
  public static String numbers(long blocks, int perBlock) {
    return ("(SELECT CAST(block AS BIGINT) * %d + place AS n"
            + " FROM (SELECT posexplode(split(space(%d), ' ')) AS (block, blank)) blocks"
            + " LATERAL VIEW posexplode(split(space(%d), ' ')) places AS place, nothing) numbers")
        .formatted(perBlock, blocks - 1, perBlock - 1);
  }

  public String definitions() {
    return keyDefinition() + values(column -> "c" + column + " " + type(column));
  }

  /** The same with text in place of each decimal, date and timestamp. */
  public String definitionsToCast() {
    return keyDefinition()
        + values(column -> "c" + column + " " + (comesAsText(column) ? "STRING" : type(column)));
  }

  public String castToText() {
    return casts(column -> "STRING");
  }

  public String castBack() {
    return casts(this::type);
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
    return shape.key() + ", " + values(shape::value);
  }

  private String type(int column) {
    return shape.type(column);
  }

  private String keyDefinition() {
    return "id " + type(0) + ", ";
  }

  private String casts(IntFunction<String> type) {
    return "id, "
        + values(
            column ->
                comesAsText(column)
                    ? "CAST(c%d AS %s) AS c%1$d".formatted(column, type.apply(column))
                    : "c" + column);
  }

  private boolean comesAsText(int column) {
    return type(column).matches("DECIMAL.*|DATE|TIMESTAMP");
  }

  private String values(IntFunction<String> ofColumn) {
    return IntStream.range(1, width).mapToObj(ofColumn).collect(joining(", "));
  }
}
