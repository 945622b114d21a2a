package org.hivemerge.core.plan;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;
import org.jspecify.annotations.Nullable;

/**
 * The source's rows in the target's types, as SQL over the alias {@code s}. A table that has those
 * types is read in place, twice. Any other source is copied first: a view may be costly or answer
 * differently each time, and a cast done once gives the hash and the target the very same value.
 */
final class Batch {
  static final String STAGED_PREFIX = "new_";

  private final TableSchema source;
  private final Map<Column, Cast> casts = new LinkedHashMap<>();
  private final @Nullable TableName copy;

  Batch(TableSchema source, List<Cast> casts, WorkTables work) {
    this.source = source;
    casts.forEach(cast -> this.casts.put(cast.target(), cast));
    boolean readInPlace =
        source.kind() != TableSchema.Kind.VIEW && casts.stream().noneMatch(Cast::converts);
    this.copy = readInPlace ? null : work.batch();
  }

  /** The name of a target column's new value in the work tables, where it can clash with none. */
  static String stagedName(Column column) {
    return Sql.name(STAGED_PREFIX + column.name());
  }

  /** The statement that makes the copy, or null if there is none. */
  @Nullable String copyStatement() {
    if (copy == null) {
      return null;
    }
    List<String> selected =
        Sql.each(casts.keySet(), column -> castValue(column) + " AS " + stagedName(column));
    selected.add(firstLoss() + " AS loss");
    return Sql.lines(
        "CREATE TEMPORARY TABLE " + Sql.name(copy) + " STORED AS ORC AS",
        "SELECT " + Sql.list(selected),
        "FROM " + Sql.name(source.name()) + " s");
  }

  String from() {
    return Sql.name(copy == null ? source.name() : copy) + " s";
  }

  String value(Column column) {
    return copy == null ? rawValue(column) : "s." + stagedName(column);
  }

  String hash() {
    return "row_hash(" + Sql.list(Sql.each(casts.keySet(), this::value)) + ")";
  }

  /** Describes the row's first value that its cast spoils, and is NULL if there is none. */
  String loss() {
    return copy == null ? firstLoss() : "s.loss";
  }

  private String castValue(Column column) {
    return Objects.requireNonNull(casts.get(column)).apply(rawValue(column));
  }

  private String firstLoss() {
    List<String> watched = new ArrayList<>();
    for (Cast cast : casts.values()) {
      String arguments = cast.lossArguments(rawValue(cast.target()));
      if (arguments != null) {
        watched.add(arguments);
      }
    }
    return watched.isEmpty()
        ? "CAST(NULL AS STRING)"
        : "merge_loss(\n" + Sql.indent(String.join(",\n", watched)) + ")";
  }

  private static String rawValue(Column column) {
    return "s." + Sql.name(column);
  }
}
