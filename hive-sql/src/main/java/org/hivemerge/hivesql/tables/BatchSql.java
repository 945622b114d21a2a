package org.hivemerge.hivesql.tables;

import static org.hivemerge.hivesql.tables.ColumnNames.staged;

import java.util.ArrayList;
import java.util.List;
import org.hivemerge.core.columns.Batch;
import org.hivemerge.core.columns.Cast;
import org.hivemerge.core.columns.History;
import org.hivemerge.core.jobs.Merge;
import org.hivemerge.core.options.Mode;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.core.values.Losses;
import org.hivemerge.hivesql.script.WorkTables;
import org.hivemerge.hivesql.text.Sql;
import org.jspecify.annotations.Nullable;

/**
 * The source's rows in the target's types, as SQL over the alias {@code s}. A table that has those
 * types is read in place, twice. Any other source is copied first: a view may be costly or answer
 * differently each time, and a cast done once gives the hash and the target the very same value. So
 * are deletes and events.
 */
public final class BatchSql {
  private final Batch batch;
  private final Mode mode;
  private final TargetSql target;
  private final @Nullable String deleteWhen;
  private final boolean isCopied;
  private final TableName table;

  public BatchSql(Merge merge, TargetSql target, WorkTables work) {
    this.target = target;
    batch = merge.batch();
    mode = merge.mode();
    deleteWhen = merge.options().deleteWhen();
    isCopied =
        batch.source().kind() == TableSchema.Kind.VIEW
            || batch.casts().stream().anyMatch(Cast::converts)
            || hasDeletes()
            || mode.hasSequence();
    table = isCopied ? work.batch() : batch.source().name();
  }

  public boolean isCopied() {
    return isCopied;
  }

  /** Tells whether rows have the BOOLEAN {@code s.deletes}. */
  public boolean hasDeletes() {
    return deleteWhen != null;
  }

  /** The statement that makes the copy. */
  public String copy() {
    List<String> selected = new ArrayList<>();
    selected.add(CastSql.select(batch.casts()));
    if (hasDeletes()) {
      selected.add("(" + deleteWhen + ") AS deletes");
    }
    if (mode.hasSequence()) {
      selected.add(
          "merge_order("
              + Sql.list(Sql.each(batch.sequence().casts(), CastSql::ofSource))
              + ") AS event_order");
      selected.add(eventTime() + " AS event_time");
    }
    selected.add(lossInSource() + " AS loss");
    return Sql.temporaryCopy(
        table, Sql.lines(Sql.select(selected), "FROM " + Sql.name(batch.source().name()) + " s"));
  }

  public TableName table() {
    return table;
  }

  public String from() {
    return Sql.name(table) + " s";
  }

  public String value(Column column) {
    return "s." + (isCopied ? staged(column) : Sql.name(column));
  }

  /** The same for any column of the target, of which the source has only some. */
  public String valueOrNull(Column column) {
    return batch.casts().stream().anyMatch(cast -> cast.target().equals(column))
        ? value(column)
        : "NULL";
  }

  /** The value, or NULL for a row that deletes its key. */
  public String unlessDelete(String value) {
    return hasDeletes() ? "IF(s.deletes, NULL, " + value + ")" : value;
  }

  public String hash() {
    return target.hashOf(this::value);
  }

  /** The same for any row. Deletes of one key are all alike, whatever their other columns hold. */
  public String hashOrDelete() {
    return hasDeletes()
        ? "IF(s.deletes, row_hash('delete', "
            + target.key().inStableOrder(this::value)
            + "),\n  "
            + hash()
            + ")"
        : hash();
  }

  public boolean canLose() {
    return !lossInSource().equals(CastSql.NO_LOSS);
  }

  /** Describes the row's first value that its cast spoils, and is NULL if there is none. */
  public String loss() {
    return isCopied ? "s.loss" : lossInSource();
  }

  private String eventTime() {
    return mode.splices()
        ? CastSql.apply(
            batch.sequence().toTime(), CastSql.ofSource(batch.sequence().casts().get(0)))
        : Sql.nullOf(target.roles().timeType());
  }

  private String lossInSource() {
    String ofDelete = CastSql.firstLoss(batch.castsOfDelete());
    String ofValues = CastSql.firstLoss(batch.castsOfValues());
    String loss =
        hasDeletes() && !ofDelete.equals(ofValues)
            ? "IF((" + deleteWhen + "),\n" + Sql.indent(ofDelete + ",\n" + ofValues) + ")"
            : ofValues;
    return mode.splices() ? unlessPastOpenEnd(loss, target.roles().history()) : loss;
  }

  private String unlessPastOpenEnd(String loss, History history) {
    Column validTo = history.validTo();
    String message = Losses.ofKind("column " + validTo, "a time at or after " + Option.OPEN_END);
    return history
        .openEnd()
        .map(
            end ->
                String.format(
                    "IF(%s >= %s, %s,\n  %s)",
                    eventTime(), Sql.literal(end, validTo), Sql.text(message), loss))
        .orElse(loss);
  }
}
