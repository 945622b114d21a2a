package org.hivemerge.core.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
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
 * are deletes and events.
 */
final class Batch {
  static final String STAGED_PREFIX = "new_";

  private final TableSchema source;
  private final Target target;
  private final List<Cast> casts;
  private final @Nullable String deleteWhen;
  private final @Nullable Sequence sequence;
  private final @Nullable TableName copy;

  Batch(
      MergeOptions options, TableSchema source, Target target, Set<String> named, WorkTables work) {
    this.source = source;
    this.target = target;
    deleteWhen = options.deleteWhen();
    sequence = options.sequence().isEmpty() ? null : new Sequence(options, source, target);
    casts = Pairing.pair(source, target, options, named);
    boolean readInPlace =
        source.kind() != TableSchema.Kind.VIEW
            && casts.stream().noneMatch(Cast::converts)
            && deleteWhen == null
            && sequence == null;
    copy = readInPlace ? null : work.batch();
  }

  /** The name of a target column's new value in the work tables, where it can clash with none. */
  static String stagedName(Column column) {
    return Sql.name(STAGED_PREFIX + column.name());
  }

  @Nullable Sequence sequence() {
    return sequence;
  }

  /**
   * The ignored columns that the source lacks. A new row gets their default, and a changed one
   * keeps them.
   */
  List<Column> lacking() {
    List<Column> lacking = target.values();
    lacking.removeIf(column -> source.column(column.name()) != null);
    return lacking;
  }

  /** Tells whether rows have the BOOLEAN {@code s.deletes}. */
  boolean hasDeletes() {
    return deleteWhen != null;
  }

  /** The statement that makes the copy, or null if there is none. */
  @Nullable String copyStatement() {
    if (copy == null) {
      return null;
    }
    List<String> selected = new ArrayList<>();
    selected.add(
        Sql.list(Sql.each(casts, cast -> cast.ofSource() + " AS " + stagedName(cast.target()))));
    if (deleteWhen != null) {
      selected.add("(" + deleteWhen + ") AS deletes");
    }
    if (sequence != null) {
      selected.add(sequence.order() + " AS event_order");
      selected.add(sequence.time() + " AS event_time");
    }
    selected.add(unlessPastOpenEnd(firstLoss()) + " AS loss");
    return Sql.temporaryCopy(
        copy, Sql.lines(Sql.select(selected), "FROM " + Sql.name(source.name()) + " s"));
  }

  TableName table() {
    return copy == null ? source.name() : copy;
  }

  String from() {
    return Sql.name(table()) + " s";
  }

  String value(Column column) {
    return "s." + (copy == null ? Sql.name(column) : stagedName(column));
  }

  /** The same for any column of the target, of which the source has only some. */
  String valueOrNull(Column column) {
    return casts.stream().anyMatch(cast -> cast.target().equals(column)) ? value(column) : "NULL";
  }

  String hash() {
    return target.hashOf(target.compared(), this::value);
  }

  /** The same for any row. Deletes of one key are all alike, whatever their other columns hold. */
  String hashOrDelete() {
    return deleteWhen == null
        ? hash()
        : "IF(s.deletes, row_hash('delete', "
            + Sql.list(Sql.each(target.key().sorted(), this::value))
            + "),\n  "
            + hash()
            + ")";
  }

  boolean canLose() {
    return !unlessPastOpenEnd(firstLoss()).equals(Cast.NO_LOSS);
  }

  /** Describes the row's first value that its cast spoils, and is NULL if there is none. */
  String loss() {
    return copy == null ? firstLoss() : "s.loss";
  }

  private String unlessPastOpenEnd(String loss) {
    History history = target.history();
    if (sequence == null || history == null || history.openEnd == null) {
      return loss;
    }
    String message =
        "column " + history.validTo + " cannot hold a time at or after " + Option.OPEN_END;
    return "IF("
        + sequence.time()
        + " >= "
        + history.openEnd
        + ", "
        + Sql.text(message)
        + ",\n  "
        + loss
        + ")";
  }

  private String firstLoss() {
    List<Cast> ofDelete = new ArrayList<>(casts);
    ofDelete.removeIf(cast -> !target.key().columns().contains(cast.target()));
    List<Cast> ofValue = new ArrayList<>(casts);
    if (sequence != null) {
      ofDelete.addAll(sequence.casts());
      ofValue.addAll(sequence.casts());
    }
    String deleteLoss = Cast.firstLoss(ofDelete);
    String valueLoss = Cast.firstLoss(ofValue);
    return deleteWhen == null || deleteLoss.equals(valueLoss)
        ? valueLoss
        : "IF((" + deleteWhen + "),\n" + Sql.indent(deleteLoss + ",\n" + valueLoss) + ")";
  }
}
