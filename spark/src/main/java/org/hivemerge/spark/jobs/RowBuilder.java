package org.hivemerge.spark.jobs;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.sql.catalyst.InternalRow;
import org.hivemerge.core.columns.Target;
import org.hivemerge.core.jobs.Merge;
import org.hivemerge.core.rows.NewRows;
import org.hivemerge.core.rows.RowEdit;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.values.Cells;
import org.hivemerge.spark.store.RowAddress;
import org.jspecify.annotations.Nullable;

/** Puts the target's new rows together, by the rules of {@link NewRows}. */
public final class RowBuilder {
  private final Merge merge;
  private final NewRows rules;
  private final List<Column> columns;
  private final List<Column> compared;
  private final List<Column> lacking;
  private final RowValues built;
  private final RowValues stored;
  private final RowValues ofCells;
  private final RowValues defaults;
  private final Map<List<Object>, List<NewRows.Origin>> origins = new HashMap<>();

  /** Takes the run's token, and a cell with the default of each column that the source lacks. */
  public RowBuilder(Merge merge, @Nullable String token, Cells defaultCells) {
    this.merge = merge;
    Target target = merge.target();
    rules = new NewRows(merge, token);
    columns = target.table().columns();
    compared = target.compared();
    lacking = merge.batch().lacking();
    built = new RowValues(target.table(), target.key());
    stored = new RowValues(target.table(), target.key()).reading(storedColumns(merge));
    ofCells = new RowValues(target.table(), target.key());
    defaults = new RowValues(target.table(), target.key());
    defaults.setCells(lacking, defaultCells);
  }

  /** What new rows take from stored ones. A row of type 1 keeps only what the source lacks. */
  public static List<Column> storedColumns(Merge merge) {
    List<Column> columns =
        new ArrayList<>(
            merge.mode().keepsHistory()
                ? merge.target().table().columns()
                : merge.batch().lacking());
    columns.removeAll(merge.target().added());
    return columns;
  }

  /** Takes a row with the {@link #storedColumns}, for a change that also needs a source row. */
  public Cells kept(InternalRow storedRow) {
    return stored.turnTo(storedRow).cells(lacking);
  }

  /** The row holds until the next is built. Takes the rows that the change names. */
  public InternalRow build(
      KeyedChange keyed, @Nullable InternalRow storedRow, @Nullable RowValues source) {
    RowEdit<RowAddress> change = keyed.change;
    List<NewRows.Origin> all =
        origins.computeIfAbsent(
            Arrays.asList(change.kind, change.stored != null),
            unused -> rules.origins(change.kind, change.stored != null));
    ofCells.setCells(
        change.cells.size() == 0 ? Collections.emptyList() : merge.carried().places(),
        change.cells);
    if (merge.carried().isWhole()) {
      ofCells.setCells(merge.target().key().columns(), Cells.parse(keyed.key.cells));
    }
    if (storedRow != null) {
      stored.turnTo(storedRow);
    } else if (change.stored != null) {
      ofCells.setCells(lacking, keyed.kept);
    }
    int hash = -1;
    for (int i = 0; i < all.size(); i++) {
      switch (all.get(i)) {
        case SOURCE:
          built.set(i, Objects.requireNonNull(source).get(i));
          break;
        case STORED:
          built.set(i, (storedRow == null ? ofCells : stored).get(i));
          break;
        case CELL:
        case KEY:
          built.set(i, ofCells.get(i));
          break;
        case DEFAULT:
          built.set(i, defaults.get(i));
          break;
        case FILLED:
          built.setPlain(columns.get(i), rules.filled(columns.get(i), change));
          break;
        case HASH:
          hash = i;
          break;
      }
    }
    if (hash >= 0) {
      built.set(hash, built.hash(compared));
    }
    return built.asRow();
  }
}
