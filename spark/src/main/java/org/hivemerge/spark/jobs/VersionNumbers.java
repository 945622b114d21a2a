package org.hivemerge.spark.jobs;

import java.util.Collections;
import java.util.Objects;
import org.apache.spark.api.java.JavaRDD;
import org.hivemerge.core.columns.Key;
import org.hivemerge.core.findings.Findings;
import org.hivemerge.core.findings.Tally;
import org.hivemerge.core.findings.Total;
import org.hivemerge.core.jobs.Merge;
import org.hivemerge.core.rows.RowEdit;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.sidetables.ReservedIds;
import org.hivemerge.core.timeline.SequenceOrder;
import org.hivemerge.spark.acid.read.RowScan;
import org.hivemerge.spark.acid.read.Scans;
import org.hivemerge.spark.store.Iterators;
import scala.Tuple2;

/**
 * Finds the highest version id, and gives the next ones out in the order of keys and starts, as
 * Hive does.
 */
final class VersionNumbers {
  private VersionNumbers() {}

  /** The target counts too, because it may hold ids that no merge gave. */
  static void findHighest(Merge merge, Scans scans, Findings findings) {
    ReservedIds ids = merge.ids().get();
    findings.add(
        Tally.STORED_ID,
        highest(
            scans.ofAllPartitions(merge.options().target()),
            Objects.requireNonNull(merge.target().versionId())));
    if (ids.exists()) {
      findings.add(
          Tally.RESERVED_ID, highest(scans.of(ids.name()), ids.definition().columns().get(0)));
    }
  }

  static JavaRDD<byte[]> give(MergeSpec spec, JavaRDD<byte[]> changes, Findings findings) {
    long first = ReservedIds.highestTaken(findings) + 1;
    JavaRDD<byte[]> numbered =
        TargetRows.only(changes, RowEdit::needsId)
            .mapToPair(
                packed ->
                    new Tuple2<>(
                        orderOf(KeyedChange.unpack(packed), spec.merge().target().key()), packed))
            .sortByKey()
            .values()
            .zipWithIndex()
            .map(
                next -> {
                  KeyedChange keyed = KeyedChange.unpack(next._1());
                  keyed.change.id = first + next._2();
                  return keyed.pack();
                });
    return TargetRows.only(changes, change -> !change.needsId()).union(numbered);
  }

  /** No two rows share it, so a task that runs again gives the same ids. */
  private static String orderOf(KeyedChange keyed, Key key) {
    return SequenceOrder.of(keyed.key.values(key))
        + " "
        + keyed.key.cells
        + " "
        + SequenceOrder.of(Collections.singletonList(keyed.change.from))
        + " "
        + SequenceOrder.of(Collections.singletonList(keyed.change.to));
  }

  private static Total highest(RowScan table, Column column) {
    JavaRDD<Long> ids =
        table.read(
            RowValues.schemaOf(Collections.singleton(column)),
            rows ->
                Iterators.map(rows, row -> row.row().isNullAt(0) ? null : row.row().getLong(0)));
    return Total.ofKeys(ids.fold(0L, Math::max));
  }
}
