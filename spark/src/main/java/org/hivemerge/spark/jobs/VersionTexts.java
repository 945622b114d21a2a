package org.hivemerge.spark.jobs;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.InternalRow;
import org.hivemerge.core.columns.StoredColumns;
import org.hivemerge.core.columns.Target;
import org.hivemerge.core.findings.EditKind;
import org.hivemerge.core.jobs.Period;
import org.hivemerge.core.rules.RowEdit;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.values.CellText;
import org.hivemerge.core.values.Cells;
import org.jspecify.annotations.Nullable;

/** Turns a target's rows into the texts that the {@link ChangesRule} takes. */
final class VersionTexts {
  private final RowValues values;
  private final List<Column> shown;
  private final @Nullable Column start;
  private final @Nullable Column end;

  /** For rows that start with these columns. */
  VersionTexts(Target target, List<Column> columns) {
    values = new RowValues(target.table(), target.key()).reading(columns);
    shown = target.tracked();
    StoredColumns boundaries = StoredColumns.ofVersions(target);
    start = boundaries.start;
    end = boundaries.end;
  }

  /** Those that a scan must read. */
  static List<Column> columnsOf(Target target) {
    Set<Column> columns = new LinkedHashSet<>(StoredColumns.ofVersions(target).all());
    columns.addAll(target.tracked());
    return target.present(columns);
  }

  static @Nullable String[] removed(RowEdit<?> edit) {
    return new @Nullable String[] {
      EditKind.REMOVE.label(), textOf(edit.storedFrom), textOf(edit.storedTo), null, null, ""
    };
  }

  RowValues turnTo(InternalRow row) {
    return values.turnTo(row);
  }

  boolean touches(Period period) {
    return period.isTouchedBy(plain(start), plain(end));
  }

  @Nullable String[] stored() {
    return new @Nullable String[] {
      null, textOf(plain(start)), textOf(plain(end)), null, null, cells()
    };
  }

  @Nullable String[] added() {
    return new @Nullable String[] {
      EditKind.ADD.label(), null, null, textOf(plain(start)), textOf(plain(end)), cells()
    };
  }

  private String cells() {
    return shown.stream().map(values::shown).map(Cells::holding).collect(Collectors.joining());
  }

  private @Nullable Object plain(@Nullable Column boundary) {
    return boundary == null ? null : values.plain(boundary);
  }

  private static @Nullable String textOf(@Nullable Object boundary) {
    return boundary == null ? null : CellText.of(boundary);
  }
}
