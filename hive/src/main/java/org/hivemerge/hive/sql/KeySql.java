package org.hivemerge.hive.sql;

import static org.hivemerge.hive.sql.ColumnNames.staged;

import java.util.List;
import java.util.function.Function;
import org.hivemerge.core.columns.Key;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;

/** A business key in statements: its names in the work tables, its joins and its digest. */
final class KeySql {
  final List<Column> columns;
  private final Key key;
  private final boolean hidesColumns;
  private final boolean hidesDigests;

  KeySql(Key key, HiveServer server) {
    this(
        key,
        HiveSettings.risksBloomFilter(key.columns(), server),
        HiveSettings.forcesStaleFilters(server));
  }

  private KeySql(Key key, boolean hidesColumns, boolean hidesDigests) {
    this.key = key;
    this.columns = key.columns();
    this.hidesColumns = hidesColumns;
    this.hidesDigests = hidesDigests;
  }

  /** The same key, for a join in which Hive must build no bloom filter of its own types. */
  KeySql hidden() {
    return new KeySql(key, true, hidesDigests);
  }

  Key key() {
    return key;
  }

  /** The key's names in the work tables. */
  String stagedNames() {
    return Sql.list(columns, ColumnNames::staged);
  }

  /** Selects the key under its names in the work tables. */
  String select(Function<Column, String> value) {
    return Sql.list(columns, column -> value.apply(column) + " AS " + staged(column));
  }

  /** The conditions that join a table to the work table with this alias. */
  List<String> joins(Function<Column, String> value, String alias) {
    return Sql.each(
        columns,
        column -> {
          String ofWorkTable = alias + "." + staged(column);
          if (hidesColumns) {
            return hiddenEquality(value.apply(column), ofWorkTable);
          }
          // A bloom filter brings its range of keys, and ORC sorts text in another order than Hive.
          // The concat keeps the filter, and keeps the range from ORC.
          return column.type().equals(ColumnType.STRING)
              ? "concat(" + value.apply(column) + ", '') = " + ofWorkTable
              : value.apply(column) + " = " + ofWorkTable;
        });
  }

  /** The condition that joins the target to the work table with this alias. */
  String joinsStored(String alias) {
    return Sql.all(joins(ColumnNames::stored, alias));
  }

  /** The condition that joins a side table's column to a digest. */
  String sameDigest(String stored, String digest) {
    return hidesDigests ? hiddenEquality(stored, digest) : stored + " = " + digest;
  }

  /** Shows a key in a message. */
  String example(Function<Column, String> value) {
    String parts =
        Sql.list(
            columns, column -> "coalesce(CAST(" + value.apply(column) + " AS STRING), 'NULL')");
    return columns.size() == 1 ? parts : "concat('(', concat_ws(', ', " + parts + "), ')')";
  }

  String hasNull(Function<Column, String> value) {
    return String.join(" OR ", Sql.each(columns, column -> value.apply(column) + " IS NULL"));
  }

  /** What side tables hold in place of the key. */
  String digest(Function<Column, String> value) {
    return "row_hash128(" + inStableOrder(value) + ")";
  }

  String inStableOrder(Function<Column, String> value) {
    return Sql.list(key.sorted(), value);
  }

  /** Hive builds no filter from a function. No IF would do: vectorized, it fails on a DECIMAL. */
  private static String hiddenEquality(String left, String right) {
    return "row_hash128(" + left + ") = row_hash128(" + right + ")";
  }
}
