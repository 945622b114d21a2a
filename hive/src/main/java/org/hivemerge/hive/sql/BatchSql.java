package org.hivemerge.hive.sql;

import static org.hivemerge.hive.sql.ColumnNames.staged;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.hivemerge.core.columns.Batch;
import org.hivemerge.core.columns.Cast;
import org.hivemerge.core.columns.History;
import org.hivemerge.core.jobs.Pass;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;
import org.jspecify.annotations.Nullable;

/**
 * The source's rows in the target's types, as SQL over the alias {@code s}. A table that has those
 * types is read in place, twice. Any other source is copied first: a view may be costly or answer
 * differently each time, and a cast done once gives the hash and the target the very same value. So
 * are deletes, events and text to clean.
 */
final class BatchSql {
  final boolean isCopied;
  final TableName table;
  private final Batch batch;
  private final MergeOptions options;
  private final TargetSql target;
  private final CastSql casts;
  private final CellsSql cells;
  private final @Nullable String truncateWhen;

  BatchSql(Pass pass, TargetSql target, WorkTables work, HiveServer server) {
    this.target = target;
    batch = pass.batch().get();
    options = pass.options;
    casts = new CastSql(server, this::givenValue);
    cells = new CellsSql(pass.stored.carried, target);
    truncateWhen = options.text(Option.TRUNCATE_WHEN);
    isCopied =
        batch.source().kind() == TableSchema.Kind.VIEW
            || batch.casts().stream().anyMatch(Cast::converts)
            || hasDeletes()
            || batch.isOrdered()
            || options.given().cleaning().changesText()
            || options.has(Option.PATCH)
            || options.rejects()
            || hidesAnAlias();
    table = isCopied ? work.batch() : batch.source().name();
  }

  /** Tells whether rows have the BOOLEAN {@code s.deletes}, which a truncation has too. */
  boolean hasDeletes() {
    return !options.markers().isEmpty();
  }

  /** The query of the copy. */
  String copy() {
    List<String> selected = new ArrayList<>();
    selected.add(casts.select(batch.casts()));
    if (hasDeletes()) {
      selected.add(deletes() + " AS deletes");
    }
    if (truncateWhen != null) {
      selected.add("(" + truncateWhen + ") AS truncates");
    }
    if (batch.isOrdered()) {
      selected.add(eventOrder() + " AS event_order");
      selected.add(eventTime() + " AS event_time");
    }
    if (options.has(Option.OMITTED)) {
      selected.add(cells.patternByMarkers(batch.absent(), this::isMarked) + " AS omissions");
    }
    if (options.rejects()) {
      selected.add(SourceSql.asJson(batch.read()) + " AS source_row");
    }
    selected.add(lossInSource() + " AS loss");
    return Sql.lines(
        Sql.select(selected),
        "FROM " + SourceSql.from(batch.source().name(), batch.read(), options.given().cleaning()));
  }

  String from() {
    return Sql.name(table) + " s";
  }

  String value(Column column) {
    return isCopied ? "s." + staged(column) : SourceSql.value(column);
  }

  /** The same for any column of the target, of which the source has only some. */
  String valueOrNull(Column column) {
    return batch.casts().stream().anyMatch(cast -> cast.target().equals(column))
        ? value(column)
        : "NULL";
  }

  /** The value, or NULL for a row that deletes its key. */
  String unlessDelete(String value) {
    return hasDeletes() ? "IF(s.deletes, NULL, " + value + ")" : value;
  }

  String hash() {
    return target.hashOf(this::valueOrNull);
  }

  /** The same for any row. Deletes of one key are all alike, whatever their other columns hold. */
  String hashOrDelete() {
    return hasDeletes()
        ? "IF(s.deletes, row_hash('delete', "
            + target.key.inStableOrder(this::value)
            + "),\n  "
            + hash()
            + ")"
        : hash();
  }

  /** The row's carried values. */
  String cells() {
    return cells.of(
        !options.has(Option.OMITTED)
            ? cells.patternByNulls(batch.absent(), batch::mayOmit)
            : "s.omissions",
        this::valueOrNull);
  }

  boolean canLose() {
    return !lossInSource().equals(CastSql.NO_LOSS);
  }

  /** Describes the row's values that their casts spoil, and is NULL if there are none. */
  String loss() {
    return isCopied ? "s.loss" : lossInSource();
  }

  /** The condition that a source row has the text that marks an omitted value, if it may. */
  private Optional<String> isMarked(Column column) {
    return Optional.ofNullable(options.text(Option.OMITTED))
        .filter(marker -> batch.mayOmit(column))
        .map(marker -> SourceSql.value(column) + " = " + Sql.text(marker));
  }

  /** No cast may see that text. */
  private String givenValue(Column column) {
    String value = SourceSql.value(column);
    return isMarked(column)
        .map(condition -> "IF(" + condition + ", NULL, " + value + ")")
        .orElse(value);
  }

  /** Hive 3 cannot join the source to the target if both have a column of an alias's name. */
  private boolean hidesAnAlias() {
    return batch.carriesStoredValues()
        && Stream.of("s", "t", "w").anyMatch(alias -> batch.source().column(alias) != null);
  }

  private String eventOrder() {
    String order = "merge_order(" + Sql.list(batch.sequence().casts(), casts::ofSource) + ")";
    return batch
        .sequence()
        .dating()
        .map(time -> "IF(" + casts.ofSource(time) + " IS NULL, NULL, " + order + ")")
        .orElse(order);
  }

  private String eventTime() {
    return datesRows()
        ? casts.apply(batch.sequence().toTime(), casts.ofSource(batch.sequence().ofTime()))
        : Sql.nullOf(target.roles.timeType());
  }

  private boolean datesRows() {
    return batch.isOrdered() && target.roles.mode().keepsHistory();
  }

  private String lossInSource() {
    String ofDelete = casts.losses(batch.castsOfDelete());
    String ofValues = casts.losses(batch.castsOfValues());
    String loss =
        hasDeletes() && !ofDelete.equals(ofValues)
            ? choice(deletes(), ofDelete, ofValues)
            : ofValues;
    String ofTruncation = casts.losses(batch.castsOfTruncation());
    if (truncateWhen != null && !ofTruncation.equals(ofDelete)) {
      loss = choice("(" + truncateWhen + ")", ofTruncation, loss);
    }
    return datesRows() ? unlessPastOpenEnd(loss, target.roles.history()) : loss;
  }

  private String deletes() {
    return "(" + String.join(") OR (", options.markers().values()) + ")";
  }

  private static String choice(String condition, String then, String otherwise) {
    return "IF(" + condition + ",\n" + Sql.indent(then + ",\n" + otherwise) + ")";
  }

  private String unlessPastOpenEnd(String loss, History history) {
    return history
        .openEnd()
        .map(
            end ->
                String.format(
                    "IF(%s >= %s, %s,\n  %s)",
                    eventTime(),
                    Sql.literal(history.plain(end)),
                    Sql.text(history.lossPastOpenEnd()),
                    loss))
        .orElse(loss);
  }
}
