package org.hivemerge.core.rows;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import org.hivemerge.core.columns.Boundaries;
import org.hivemerge.core.columns.History;
import org.hivemerge.core.jobs.Merge;
import org.jspecify.annotations.Nullable;

/** Reads a stored row's boundaries, and tells what a batch has to do with the row. */
public final class StoredVersions {
  private final @Nullable Boundaries boundaries;
  private final @Nullable Object asOf;
  private final boolean editsAnyVersion;
  private final boolean isSnapshot;

  public StoredVersions(Merge merge) {
    boundaries = merge.mode().keepsHistory() ? merge.target().history().boundaries() : null;
    asOf = asOf(merge);
    editsAnyVersion = merge.target().editsAnyVersion();
    isSnapshot = merge.options().isSnapshot();
  }

  /** Takes two plain values of one type of boundaries. */
  public static int compareTimes(Object a, Object b) {
    if (a instanceof LocalDate) {
      return ((LocalDate) a).compareTo((LocalDate) b);
    }
    return a instanceof BigDecimal
        ? ((BigDecimal) a).compareTo((BigDecimal) b)
        : ((LocalDateTime) a).compareTo((LocalDateTime) b);
  }

  /** Null in type 1, and if each event has its own time. */
  static @Nullable Object asOf(Merge merge) {
    if (!merge.mode().keepsHistory() || !merge.options().datesBatch()) {
      return null;
    }
    History history = merge.target().history();
    return history.plain(history.asOf());
  }

  /**
   * Takes the values of the row's two columns.
   *
   * @return false if the batch can neither change the row nor be compared with it
   */
  public boolean read(NarrowRow<?> row, @Nullable Object start, @Nullable Object end) {
    row.to = end == null || boundaries == null ? null : boundaries.readEnd(end);
    int afterBatch = row.to == null ? 1 : asOf == null ? -1 : compareTimes(row.to, asOf);
    if (afterBatch < 0 && !editsAnyVersion) {
      return false;
    }
    row.from = start == null || boundaries == null ? null : boundaries.readStart(start);
    // As far as the row's end goes. A scope may still spare it.
    row.covered = isSnapshot && afterBatch > 0;
    return true;
  }
}
