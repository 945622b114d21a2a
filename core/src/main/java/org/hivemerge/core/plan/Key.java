package org.hivemerge.core.plan;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.Catalog;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.schema.ColumnType.Kind;
import org.hivemerge.core.schema.TableSchema;

/** The columns of a business key. */
final class Key {
  private final List<Column> columns = new ArrayList<>();

  private final boolean hidesColumns;
  private final boolean hidesDigests;

  Key(TableSchema target, List<String> names, Catalog catalog) {
    for (String name : names) {
      Column column = Lookup.column(target, Option.KEY, name);
      if (column.type().kind() == Kind.OTHER) {
        throw Option.KEY.refuse(
            "names " + target + "'s column " + column + ", which is nested. Use plain columns.");
      }
      columns.add(column);
    }
    hidesColumns = Settings.risksBloomFilter(columns, catalog);
    hidesDigests = Settings.forcesStaleFilters(catalog);
  }

  private Key(Key key) {
    columns.addAll(key.columns);
    hidesColumns = true;
    hidesDigests = key.hidesDigests;
  }

  /** The same key, for a join in which Hive must build no bloom filter of its own types. */
  Key hidden() {
    return new Key(this);
  }

  List<Column> columns() {
    return Collections.unmodifiableList(columns);
  }

  /** The key's names in the work tables. */
  String stagedNames() {
    return Sql.list(Sql.each(columns, Batch::stagedName));
  }

  String definitions() {
    return Sql.list(Sql.each(columns, column -> Batch.stagedName(column) + " " + column.type()));
  }

  /** Selects the key under its names in the work tables. */
  String select(Function<Column, String> value) {
    return Sql.list(
        Sql.each(columns, column -> value.apply(column) + " AS " + Batch.stagedName(column)));
  }

  /** The conditions that join a table to the work table with this alias. */
  List<String> joins(Function<Column, String> value, String alias) {
    return Sql.each(
        columns,
        column -> {
          String staged = alias + "." + Batch.stagedName(column);
          if (hidesColumns) {
            return hiddenEquality(value.apply(column), staged);
          }
          // A bloom filter brings its range of keys, and ORC sorts text in another order than Hive.
          // The concat keeps the filter, and keeps the range from ORC.
          return column.type().equals(ColumnType.STRING)
              ? "concat(" + value.apply(column) + ", '') = " + staged
              : value.apply(column) + " = " + staged;
        });
  }

  /** The condition that joins a side table's column to a digest. */
  String sameDigest(String stored, String digest) {
    return hidesDigests ? hiddenEquality(stored, digest) : stored + " = " + digest;
  }

  /** Shows a key in a message. */
  String example(Function<Column, String> value) {
    String parts =
        Sql.list(
            Sql.each(
                columns,
                column -> "coalesce(CAST(" + value.apply(column) + " AS STRING), 'NULL')"));
    return columns.size() == 1 ? parts : "concat('(', concat_ws(', ', " + parts + "), ')')";
  }

  /** Hive builds no filter from a function. No IF would do: vectorized, it fails on a DECIMAL. */
  private static String hiddenEquality(String left, String right) {
    return "row_hash128(" + left + ") = row_hash128(" + right + ")";
  }

  /** In the order of their names, so that a digest does not depend on how the option lists them. */
  List<Column> sorted() {
    List<Column> sorted = new ArrayList<>(columns);
    sorted.sort(Comparator.comparing(Column::name));
    return sorted;
  }

  /** What side tables hold in place of the key. */
  String digest(Function<Column, String> value) {
    return "row_hash128(" + Sql.list(Sql.each(sorted(), value)) + ")";
  }

  /** Two keys with one signature give the same digests. */
  String signature() {
    return String.join(
        ", ", Sql.each(sorted(), column -> Sql.name(column) + " " + column.type().family()));
  }
}
