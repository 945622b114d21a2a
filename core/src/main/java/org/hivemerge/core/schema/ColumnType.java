package org.hivemerge.core.schema;

import java.io.Serializable;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A Hive type, with as much structure as planning a cast needs. */
public final class ColumnType implements Serializable {
  private static final long serialVersionUID = 1L;

  /** Families of types that convert alike. */
  public enum Kind {
    VOID,
    BOOLEAN,
    INTEGER,
    DECIMAL,
    FLOATING,
    TEXT,
    BINARY,
    DATE,
    TIMESTAMP,
    INSTANT,
    /** Nested types and intervals, which Hive cannot cast. */
    OTHER
  }

  public static final ColumnType BIGINT = parse("bigint");
  public static final ColumnType DATE = parse("date");
  public static final ColumnType TIMESTAMP = parse("timestamp");
  public static final ColumnType STRING = parse("string");

  private static final Pattern NESTED_TIME = Pattern.compile("[<,:](date|timestamp)\\b");

  private final String sql;
  private final Kind kind;
  private final int size;
  private final int scale;

  private ColumnType(String sql, Kind kind, int size, int scale) {
    this.sql = sql;
    this.kind = kind;
    this.size = size;
    this.scale = scale;
  }

  /** Reads a type as the metastore spells it, such as {@code decimal(8,2)}. */
  public static ColumnType parse(String spelling) {
    String type = spelling.trim().toUpperCase(Locale.ROOT);
    Matcher sized = Pattern.compile("(\\w+)\\((\\d+)(?:, ?(\\d+))?\\)").matcher(type);
    if (sized.matches()) {
      Kind kind = sized.group(1).equals("DECIMAL") ? Kind.DECIMAL : Kind.TEXT;
      int scale = sized.group(3) == null ? 0 : Integer.parseInt(sized.group(3));
      return new ColumnType(type, kind, Integer.parseInt(sized.group(2)), scale);
    }
    if (type.startsWith("TIMESTAMP WITH LOCAL TIME ZONE")) {
      return new ColumnType("TIMESTAMP WITH LOCAL TIME ZONE", Kind.INSTANT, 0, 0);
    }
    switch (type) {
      case "TINYINT":
        return new ColumnType(type, Kind.INTEGER, Byte.SIZE, 0);
      case "SMALLINT":
        return new ColumnType(type, Kind.INTEGER, Short.SIZE, 0);
      case "INT":
        return new ColumnType(type, Kind.INTEGER, Integer.SIZE, 0);
      case "BIGINT":
        return new ColumnType(type, Kind.INTEGER, Long.SIZE, 0);
      case "FLOAT":
        return new ColumnType(type, Kind.FLOATING, Float.SIZE, 0);
      case "DOUBLE":
        return new ColumnType(type, Kind.FLOATING, Double.SIZE, 0);
      case "STRING":
        return new ColumnType(type, Kind.TEXT, Integer.MAX_VALUE, 0);
      case "DECIMAL":
        return parse("decimal(10,0)");
      case "VOID":
      case "BOOLEAN":
      case "BINARY":
      case "DATE":
      case "TIMESTAMP":
        return new ColumnType(type, Kind.valueOf(type), 0, 0);
      default:
        return new ColumnType(quoteFieldNames(spelling.trim()), Kind.OTHER, 0, 0);
    }
  }

  /** The metastore drops the backticks that a struct field named like a keyword needs. */
  private static String quoteFieldNames(String nested) {
    return nested.toLowerCase(Locale.ROOT).replaceAll("(?<=[<,])([^<>,:`]+):", "`$1`:");
  }

  public Kind kind() {
    return kind;
  }

  public boolean isTime() {
    return kind == Kind.DATE || kind == Kind.TIMESTAMP;
  }

  /** Tells whether a stored column can get that type, with each value as it was. */
  public boolean widensTo(ColumnType wider) {
    if (equals(wider)) {
      return true;
    }
    if (kind() != wider.kind() || isPadded() || wider.isPadded()) {
      return false;
    }
    if (kind() == Kind.DECIMAL) {
      return scale() <= wider.scale() && size() - scale() <= wider.size() - wider.scale();
    }
    return (kind() == Kind.INTEGER || kind() == Kind.TEXT) && size() <= wider.size();
  }

  /** Tells whether spaces at the end of a text mean nothing. */
  public boolean isPadded() {
    return sql.startsWith("CHAR(");
  }

  /** Tells whether a version can start or end at a value of this type. */
  public boolean suitsBoundary() {
    return isTime() || kind == Kind.INTEGER;
  }

  /** Tells whether a value is or contains a date or a time. */
  public boolean holdsTimes() {
    return isTime() || kind == Kind.INSTANT || NESTED_TIME.matcher(sql).find();
  }

  /** Types of one family give a value the same row hash. */
  public String family() {
    return kind == Kind.INTEGER || kind == Kind.DECIMAL
        ? "number"
        : kind.name().toLowerCase(Locale.ROOT);
  }

  /** Bits of an integer or floating type, digits of a decimal, characters of a text. */
  public int size() {
    return size;
  }

  public int scale() {
    return scale;
  }

  /** The largest value of an integer type. */
  public long largestInteger() {
    return Long.MAX_VALUE >> (Long.SIZE - size);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof ColumnType && sql.equals(((ColumnType) other).sql);
  }

  @Override
  public int hashCode() {
    return sql.hashCode();
  }

  /** The type as a statement spells it. */
  @Override
  public String toString() {
    return sql;
  }
}
