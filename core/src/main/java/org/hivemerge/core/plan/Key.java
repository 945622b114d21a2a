package org.hivemerge.core.plan;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.Catalog;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType.Kind;
import org.hivemerge.core.schema.TableSchema;

/** The columns of a business key. */
final class Key {
  private final List<Column> columns = new ArrayList<>();

  private final boolean hidesColumns;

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
  }

  private Key(List<Column> columns) {
    this.columns.addAll(columns);
    hidesColumns = true;
  }

  /** The same key, for a join in which Hive must build no bloom filter of its own types. */
  Key hidden() {
    return new Key(columns);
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
        column ->
            joined(value.apply(column)) + " = " + joined(alias + "." + Batch.stagedName(column)));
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

  /**
   * Any bloom filter is then one of text. No IF around the value would do: vectorized, it fails on
   * a DECIMAL.
   */
  private String joined(String value) {
    return hidesColumns ? "row_hash128(" + value + ")" : value;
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
