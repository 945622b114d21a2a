package org.hivemerge.hive.sql;

import static org.hivemerge.hive.sql.ColumnNames.stored;

import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.hivemerge.core.columns.StoredColumns;
import org.hivemerge.core.columns.Target;
import org.hivemerge.core.schema.Catalog;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;

/** The target in statements, where it has the alias {@code t}. */
final class TargetSql {
  private final StoredColumns columns;
  private final Target target;
  private final KeySql key;
  private final VersionsSql versions;
  private final PartitionsSql partitions;
  private final String nullPartition;
  private final RunValues values;

  TargetSql(StoredColumns columns, Catalog catalog, HiveServer server, RunValues values) {
    this.columns = columns;
    target = columns.target;
    this.values = values;
    key = new KeySql(target.key(), server);
    versions = new VersionsSql(columns, values);
    nullPartition = catalog.nullPartition();
    partitions = new PartitionsSql(target, nullPartition);
  }

  /** The parts that its columns play. */
  Target roles() {
    return target;
  }

  KeySql key() {
    return key;
  }

  VersionsSql versions() {
    return versions;
  }

  PartitionsSql partitions() {
    return partitions;
  }

  String name() {
    return Sql.name(target.table().name());
  }

  /** The name with the alias. */
  String from() {
    return name() + " t";
  }

  /** The hash that the rule sees of a stored row. */
  String storedHash() {
    String hash =
        columns.hash != null ? stored(columns.hash) : columns.hashesValues ? computedHash() : "0L";
    return target.hash() == null ? hash : values.of("stored_hash", () -> hash);
  }

  /** The hash that a stored row's values have today. */
  String computedHash() {
    return hashOf(target.present(target.compared()), ColumnNames::stored);
  }

  /** Writes the hashes that are wrong or missing. It holds the script's claim. */
  String rehash() {
    // UPDATE takes no alias.
    String computed = hashOf(Sql::name);
    String hash = Sql.name(Objects.requireNonNull(target.hash()));
    return Sql.lines(
        "UPDATE " + name() + " SET " + hash + " = " + computed,
        "WHERE (" + hash + " IS NULL OR " + hash + " <> " + computed + ") AND " + PhaseCalls.CLAIM);
  }

  /** The hash of a row with these values. */
  String hashOf(Function<Column, String> value) {
    return hashOf(target.compared(), value);
  }

  /** Hive reads a NULL in a partition column of text back as the name of its partition. */
  String plain(Column column, Function<Column, String> value) {
    return column.isPartition() && column.type().kind() == ColumnType.Kind.TEXT
        ? String.format("IF(%s = %s, NULL, %1$s)", value.apply(column), Sql.text(nullPartition))
        : value.apply(column);
  }

  private String hashOf(List<Column> columns, Function<Column, String> value) {
    return "merge_vectorized(row_hash("
        + Sql.list(Sql.each(columns, column -> plain(column, value)))
        + "))";
  }
}
