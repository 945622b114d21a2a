package org.hivemerge.spark.jobs;

import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.InternalRow;
import org.hivemerge.core.columns.Carried;
import org.hivemerge.core.columns.Target;
import org.hivemerge.core.jobs.NewRows;
import org.hivemerge.core.jobs.Pass;
import org.hivemerge.core.rules.RowEdit;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.values.Cells;
import org.hivemerge.spark.store.RowAddress;
import org.hivemerge.spark.store.RowWrite;
import org.jspecify.annotations.Nullable;

/** Puts the target's new rows together, by the rules of {@link NewRows}. */
final class RowBuilder {
  private final Carried carried;
  private final NewRows rules;
  private final List<Column> columns;
  private final List<Column> key;
  private final List<Column> compared;
  private final List<Column> lacking;
  private final RowValues built;
  private final RowValues stored;
  private final RowValues ofCells;
  private final RowValues defaults;
  private final Map<List<Object>, List<NewRows.Origin>> origins = new HashMap<>();

  /** Takes a cell with the default of each column that the source lacks. */
  RowBuilder(Pass pass, NewRows rules, Cells defaultCells) {
    this.rules = rules;
    Target target = pass.target;
    carried = pass.stored.carried;
    columns = target.table().columns();
    key = target.key().columns();
    compared = target.compared();
    lacking = pass.lacking();
    built = new RowValues(target.table(), target.key());
    stored = new RowValues(target.table(), target.key()).reading(storedColumns(pass));
    ofCells = new RowValues(target.table(), target.key());
    defaults = new RowValues(target.table(), target.key());
    defaults.setCells(lacking, defaultCells);
  }

  /** What new rows take from stored ones. A type 1 update keeps only what the source lacks. */
  static List<Column> storedColumns(Pass pass) {
    return pass.target.present(
        pass.carriesStoredValues() ? pass.lacking() : pass.target.table().columns());
  }

  /** Takes a row with the {@link #storedColumns}, for an edit that also needs a source row. */
  Cells kept(InternalRow storedRow) {
    return stored.turnTo(storedRow).cells(lacking);
  }

  /** Takes the rows that the edit names. */
  RowWrite build(KeyedEdit keyed, @Nullable InternalRow storedRow, @Nullable RowValues source) {
    RowEdit<RowAddress> edit = keyed.edit;
    List<NewRows.Origin> all =
        origins.computeIfAbsent(
            Arrays.asList(edit.kind, edit.keepsStored),
            unused ->
                columns.stream()
                    .map(column -> rules.originOf(column, edit.kind, edit.keepsStored))
                    .collect(Collectors.toList()));
    ofCells.setCells(
        edit.cells.size() == 0 ? Collections.emptyList() : carried.places(), edit.cells);
    if (carried.isWhole()) {
      ofCells.setCells(key, Cells.parse(keyed.key.cells));
    }
    if (storedRow != null) {
      stored.turnTo(storedRow);
    } else if (edit.keepsStored) {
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
        case NEW_HASH:
          hash = i;
          break;
        default:
          built.setPlain(columns.get(i), rules.filled(columns.get(i), all.get(i), edit));
      }
    }
    if (hash >= 0) {
      built.set(hash, built.hash(compared));
    }
    return RowWrite.insert(built.asRow());
  }
}
