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
  /** The parts that its columns play. */
  final Target roles;

  final KeySql key;
  final VersionsSql versions;
  final PartitionsSql partitions;
  private final StoredColumns columns;
  private final String nullPartition;
  private final RunValues values;

  TargetSql(StoredColumns columns, Catalog catalog, HiveServer server, RunValues values) {
    this.columns = columns;
    roles = columns.target;
    this.values = values;
    key = new KeySql(roles.key(), server);
    versions = new VersionsSql(columns, values);
    nullPartition = catalog.nullPartition();
    partitions = new PartitionsSql(roles.table().partitionColumns(), nullPartition);
  }

  private String name() {
    return Sql.name(roles.table().name());
  }

  /** The name with the alias. */
  String from() {
    return name() + " t";
  }

  /** The hash that the rule sees of a stored row. */
  String storedHash() {
    String hash =
        columns.hash != null ? stored(columns.hash) : columns.hashesValues ? computedHash() : "0L";
    return roles.hash() == null ? hash : values.of("stored_hash", () -> hash);
  }

  /** Writes the hashes that are wrong or missing. It holds the script's claim. */
  String rehash() {
    // UPDATE takes no alias.
    String computed = hashOf(Sql::name);
    String hash = Sql.name(Objects.requireNonNull(roles.hash()));
    return Sql.lines(
        "UPDATE " + name() + " SET " + hash + " = " + computed,
        "WHERE (" + hash + " IS NULL OR " + hash + " <> " + computed + ") AND " + PhaseCalls.CLAIM);
  }

  /** The hash that a stored row's values have today. */
  private String computedHash() {
    return hashOf(roles.present(roles.compared()), ColumnNames::stored);
  }

  /** The hash of a row with these values. */
  String hashOf(Function<Column, String> value) {
    return hashOf(roles.compared(), value);
  }

  /** Hive reads a NULL in a partition column of text back as the name of its partition. */
  String plain(Column column, Function<Column, String> value) {
    return column.isPartition() && column.type().kind() == ColumnType.Kind.TEXT
        ? String.format("IF(%s = %s, NULL, %1$s)", value.apply(column), Sql.text(nullPartition))
        : value.apply(column);
  }

  private String hashOf(List<Column> columns, Function<Column, String> value) {
    return "merge_vectorized(row_hash(" + Sql.list(columns, column -> plain(column, value)) + "))";
  }
}
