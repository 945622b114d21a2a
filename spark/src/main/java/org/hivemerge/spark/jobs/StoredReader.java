package org.hivemerge.spark.jobs;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.stream.Stream;
import org.hivemerge.core.columns.Target;
import org.hivemerge.core.jobs.Merge;
import org.hivemerge.core.rows.NarrowRow;
import org.hivemerge.core.rows.StoredVersions;
import org.hivemerge.core.schema.Column;
import org.hivemerge.spark.acid.read.Cursor;
import org.hivemerge.spark.store.RowAddress;
import org.jspecify.annotations.Nullable;

/** Cuts the target's rows down to narrow ones. */
public final class StoredReader {
  private final Merge merge;
  private final Target target;
  private final RowValues values;
  private final StoredVersions versions;
  private final List<Column> compared;
  private final @Nullable Column start;
  private final @Nullable Column end;

  /** For rows that start with the {@link #columns}. */
  public StoredReader(Merge merge) {
    this.merge = merge;
    target = merge.target();
    values = new RowValues(target.table(), target.key()).reading(columns(merge));
    versions = new StoredVersions(merge);
    compared = target.compared();
    start = startOf(target);
    end = endOf(target);
  }

  /** All that the verdicts need of the target. */
  public static List<Column> columns(Merge merge) {
    Target target = merge.target();
    Set<Column> columns = new LinkedHashSet<>(target.key().columns());
    Stream.of(target.trustedHash(), target.versionId(), startOf(target), endOf(target))
        .filter(Objects::nonNull)
        .forEach(columns::add);
    if (target.trustedHash() == null) {
      columns.addAll(target.compared());
    }
    columns.addAll(merge.carried().columns());
    target.added().forEach(columns::remove);
    return new ArrayList<>(columns);
  }

  /**
   * Returns null for a row that the batch does not concern.
   *
   * @param isWanted tells by the high half of its digest whether a key may get a verdict
   */
  public @Nullable KeyedRow narrow(Cursor stored, LongPredicate isWanted) {
    RowKey key = values.turnTo(stored.row()).keyIf(isWanted).orElse(null);
    // No source row can have such a key, and a snapshot leaves it alone.
    if (key == null || values.hasUnfitKey()) {
      return null;
    }
    NarrowRow<RowAddress> row = new NarrowRow<>(NarrowRow.Side.TARGET, stored.place());
    if (!versions.read(
        row, start == null ? null : values.plain(start), end == null ? null : values.plain(end))) {
      return null;
    }
    Column hash = target.trustedHash();
    Column id = target.versionId();
    row.hash = hash == null ? Long.valueOf(values.hash(compared)) : values.number(hash);
    row.id = id == null ? null : values.number(id);
    row.cells = values.carried(merge.carried(), column -> false);
    row.partition = stored.partition();
    return new KeyedRow(key, row);
  }

  private static @Nullable Column startOf(Target target) {
    return target.mode().keepsHistory() && target.history().storesStart()
        ? target.history().validFrom()
        : null;
  }

  private static @Nullable Column endOf(Target target) {
    return target.mode().keepsHistory() ? target.history().validTo() : null;
  }
}
