package org.hivemerge.core.rows;

import java.math.BigDecimal;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.hivemerge.core.columns.History;
import org.hivemerge.core.columns.Target;
import org.hivemerge.core.jobs.Merge;
import org.hivemerge.core.rows.RowEdit.Kind;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.values.PlainCasts;
import org.jspecify.annotations.Nullable;

/** Says where each value of a row that a {@link RowEdit} adds to the target comes from. */
public final class NewRows {
  /** The places that a value can come from. */
  public enum Origin {
    SOURCE,
    STORED,
    /** The change's cells. */
    CELL,
    /** The key that was judged, if no source row is read. */
    KEY,
    /** The column's default, or NULL. */
    DEFAULT,
    /** The hash of the row's other values. */
    HASH,
    /** What {@link #filled} gives. */
    FILLED
  }

  private final Merge merge;
  private final Target target;
  private final Set<Column> lacking;
  private final Map<Column, @Nullable Object> stamps = new HashMap<>();

  /** Takes the run's token, if it has one. */
  public NewRows(Merge merge, @Nullable String token) {
    this.merge = merge;
    target = merge.target();
    lacking = new HashSet<>(merge.batch().lacking());
    target
        .stamps()
        .values(merge.options().start(), token)
        .forEach((column, text) -> stamps.put(column, PlainCasts.apply(text, column.type())));
  }

  /**
   * One for each of the table's columns. It is the same for all changes of a kind that do or do not
   * name a stored row.
   */
  public List<Origin> origins(Kind kind, boolean namesStoredRow) {
    return target.table().columns().stream()
        .map(column -> kind == Kind.END ? ofEnded(column) : ofAdded(column, kind, namesStoredRow))
        .collect(Collectors.toList());
  }

  /** The plain value of a column that the merge fills in itself. */
  public @Nullable Object filled(Column column, RowEdit<?> change) {
    if (stamps.containsKey(column)) {
      return stamps.get(column);
    }
    if (column.equals(target.hash()) || column.equals(target.versionId())) {
      return BigDecimal.valueOf(
          Objects.requireNonNull(column.equals(target.hash()) ? change.hash : change.id));
    }
    History history = target.history();
    if (column.equals(history.validTo())) {
      return history.boundaries().writeEnd(change.to);
    }
    if (isFlag(column)) {
      List<String> flags = history.currentValues();
      return flags.isEmpty()
          ? (Object) (change.to == null)
          : PlainCasts.apply(flags.get(change.to == null ? 0 : 1), column.type());
    }
    return change.from == null ? null : history.boundaries().writeStart(change.from);
  }

  private Origin ofEnded(Column column) {
    if (column.equals(target.hash()) && merge.distrustsHashes()) {
      return Origin.HASH;
    }
    return stamps.containsKey(column) || column.equals(target.history().validTo()) || isFlag(column)
        ? Origin.FILLED
        : Origin.STORED;
  }

  private Origin ofAdded(Column column, Kind kind, boolean namesStoredRow) {
    boolean isWhole = merge.carried().isWhole();
    if (target.isBookkeeping(column)) {
      return isWhole && column.equals(target.hash()) ? Origin.HASH : Origin.FILLED;
    }
    if (merge.carried().holds(column)) {
      return Origin.CELL;
    }
    if (lacking.contains(column)) {
      return namesStoredRow && kind != Kind.SPLIT ? Origin.STORED : Origin.DEFAULT;
    }
    if (kind != Kind.ADD) {
      return Origin.STORED;
    }
    return isWhole ? Origin.KEY : Origin.SOURCE;
  }

  private boolean isFlag(Column column) {
    return target.history().current().filter(column::equals).isPresent();
  }
}
