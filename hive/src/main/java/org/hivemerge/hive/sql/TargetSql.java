package org.hivemerge.hive.sql;

import static org.hivemerge.hive.sql.ColumnNames.stored;

import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.hivemerge.core.columns.Target;
import org.hivemerge.core.schema.Catalog;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;

/** The target in statements, where it has the alias {@code t}. */
public final class TargetSql {
  private final Target target;
  private final KeySql key;
  private final VersionsSql versions;
  private final PartitionsSql partitions;
  private final String nullPartition;
  private final RunValues values;

  public TargetSql(Target target, Catalog catalog, HiveServer server, RunValues values) {
    this.target = target;
    this.values = values;
    key = new KeySql(target.key(), server);
    versions = VersionsSql.of(target, values);
    nullPartition = catalog.nullPartition();
    partitions = new PartitionsSql(target, nullPartition);
  }

  /** The parts that its columns play. */
  public Target roles() {
    return target;
  }

  public KeySql key() {
    return key;
  }

  public VersionsSql versions() {
    return versions;
  }

  public PartitionsSql partitions() {
    return partitions;
  }

  public String name() {
    return Sql.name(target.table().name());
  }

  /** The name with the alias. */
  public String from() {
    return name() + " t";
  }

  /** The hash by which a stored row is judged. */
  public String storedHash() {
    Column trusted = target.trustedHash();
    return target.hash() == null
        ? computedHash()
        : values.of("stored_hash", () -> trusted == null ? computedHash() : stored(trusted));
  }

  /** The hash that a stored row's values have today. */
  public String computedHash() {
    List<Column> present = target.compared();
    present.removeAll(target.added());
    return hashOf(present, ColumnNames::stored);
  }

  /** Only for a target with a hash column. */
  public String hasOutdatedHash() {
    return isOutdated(stored(Objects.requireNonNull(target.hash())), computedHash());
  }

  /** Writes the hashes that are wrong or missing. It holds the script's claim. */
  public String rehash() {
    // UPDATE takes no alias.
    String computed = hashOf(Sql::name);
    String hash = Sql.name(Objects.requireNonNull(target.hash()));
    return Sql.lines(
        "UPDATE " + name() + " SET " + hash + " = " + computed,
        "WHERE (" + isOutdated(hash, computed) + ") AND " + Phase.WRITE.call());
  }

  /** The hash of a row with these values. */
  public String hashOf(Function<Column, String> value) {
    return hashOf(target.compared(), value);
  }

  public String addColumns() {
    return "ALTER TABLE "
        + name()
        + " ADD COLUMNS ("
        + Sql.list(Sql.each(target.added(), Sql::definition))
        + ")"
        + (target.table().partitionColumns().isEmpty() ? "" : " CASCADE");
  }

  /**
   * The conditions that join stored rows to a work table's row, which names them by its key and as
   * in {@link VersionsSql#joins}.
   */
  public List<String> rowsOf(
      KeySql joinedKey, String alias, String joins, String start, boolean ended) {
    List<String> conditions = joinedKey.joins(ColumnNames::stored, alias);
    conditions.addAll(versions.joins(joins, start, ended));
    return conditions;
  }

  /** Hive reads a NULL in a partition column of text back as the name of its partition. */
  public String plain(Column column, Function<Column, String> value) {
    return column.isPartition() && column.type().kind() == ColumnType.Kind.TEXT
        ? String.format("IF(%s = %s, NULL, %1$s)", value.apply(column), Sql.text(nullPartition))
        : value.apply(column);
  }

  private static String isOutdated(String hash, String computed) {
    return String.format("%s IS NULL OR %1$s <> %s", hash, computed);
  }

  private String hashOf(List<Column> columns, Function<Column, String> value) {
    return "merge_vectorized(row_hash("
        + Sql.list(Sql.each(columns, column -> plain(column, value)))
        + "))";
  }
}
