package org.hivemerge.spark.jobs;

import java.io.Serializable;
import java.util.Iterator;
import java.util.Objects;
import java.util.function.BiFunction;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.hivemerge.core.findings.Findings;
import org.hivemerge.core.jobs.Merge;
import org.hivemerge.core.rows.RowEdit;
import org.hivemerge.core.timeline.Edit;
import org.hivemerge.core.values.Cells;
import org.hivemerge.spark.acid.AcidRecords;
import org.hivemerge.spark.acid.read.Cursor;
import org.hivemerge.spark.acid.read.RowScan;
import org.hivemerge.spark.store.Iterators;
import org.hivemerge.spark.store.RowAddress;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/**
 * Turns the verdicts' changes into the target's records. It reads only the wide rows that they
 * name.
 */
final class TargetRows implements Serializable {
  private static final long serialVersionUID = 1L;

  private final MergeSpec spec;
  private final SourceLayout layout;
  private final AcidRecords records;
  private final String defaults;

  TargetRows(MergeSpec spec, SourceLayout layout, AcidRecords records, Cells defaults) {
    this.spec = spec;
    this.layout = layout;
    this.records = records;
    this.defaults = defaults.toString();
  }

  /** A source row's work for the changes that name it. */
  interface SourceWork<T> extends Serializable {
    BiFunction<KeyedChange, byte[], T> inTask();
  }

  JavaRDD<InternalRow> of(
      JavaRDD<byte[]> changes, Findings findings, RowScan target, JavaRDD<byte[]> source) {
    Merge merge = spec.merge();
    boolean readsSource = !merge.carried().isWhole() && findings.keys(Edit.Action.ADD) > 0;
    JavaRDD<InternalRow> all = changes.mapPartitions(this::withoutReading);
    JavaRDD<byte[]> ofSource =
        only(
            changes,
            change ->
                change.kind == RowEdit.Kind.ADD && change.source != null && change.stored == null);
    if (merge.batch().carriesStoredValues()
        || findings.updatesRows()
        || findings.keys(Edit.Action.COPY) > 0) {
      StructType columns = RowValues.schemaOf(RowBuilder.storedColumns(merge));
      JavaPairRDD<Long, byte[]> ofStored =
          byAddress(changes, change -> change.kind.addsVersion() ? change.stored : null);
      if (readsSource && merge.batch().carriesStoredValues()) {
        ofSource = ofSource.union(target.fetch(columns, ofStored, this::withKeptValues));
      } else {
        all = all.union(target.fetch(columns, ofStored, this::fromStored));
      }
    }
    return readsSource ? all.union(fetch(source, ofSource, this::fromSource)) : all;
  }

  /**
   * Takes each change to the task that has kept its source row. So no wide row is shuffled for it.
   */
  static <T> JavaRDD<T> fetch(JavaRDD<byte[]> source, JavaRDD<byte[]> changes, SourceWork<T> work) {
    return source.zipPartitions(
        RowAddress.route(byAddress(changes, change -> change.source), source.getNumPartitions())
            .values(),
        (rows, requests) -> {
          BiFunction<KeyedChange, byte[], T> ofRow = work.inTask();
          long[] read = {0};
          byte[][] row = {{}};
          return Iterators.map(
              requests,
              packed -> {
                KeyedChange keyed = KeyedChange.unpack(packed);
                for (long wanted =
                        RowAddress.rowOf(Objects.requireNonNull(keyed.change.source).address);
                    read[0] <= wanted;
                    read[0]++) {
                  row[0] = rows.next();
                }
                return ofRow.apply(keyed, row[0]);
              });
        });
  }

  static JavaRDD<byte[]> only(
      JavaRDD<byte[]> changes,
      org.apache.spark.api.java.function.Function<RowEdit<RowAddress>, Boolean> isWanted) {
    return changes.filter(packed -> isWanted.call(KeyedChange.unpack(packed).change));
  }

  private static JavaPairRDD<Long, byte[]> byAddress(JavaRDD<byte[]> changes, Locator locator) {
    return changes.mapPartitionsToPair(
        all ->
            Iterators.map(
                all,
                packed -> {
                  RowAddress place = locator.placeOf(KeyedChange.unpack(packed).change);
                  return place == null ? null : new Tuple2<>(place.address, packed);
                }));
  }

  /** Deletes, and rows that their cells make whole. */
  private Iterator<InternalRow> withoutReading(Iterator<byte[]> changes) {
    RowBuilder builder = builder();
    return Iterators.map(
        changes,
        packed -> {
          KeyedChange keyed = KeyedChange.unpack(packed);
          RowEdit<RowAddress> change = keyed.change;
          if (change.kind == RowEdit.Kind.DELETE) {
            return records.delete(Objects.requireNonNull(change.stored));
          }
          return change.kind == RowEdit.Kind.ADD && change.source == null && change.stored == null
              ? records.insert(builder.build(keyed, null, null))
              : null;
        });
  }

  private Iterator<InternalRow> fromStored(Cursor rows, Iterator<byte[]> changes) {
    RowBuilder builder = builder();
    return Iterators.map(
        changes,
        packed -> {
          KeyedChange keyed = KeyedChange.unpack(packed);
          rows.moveTo(Objects.requireNonNull(keyed.change.stored));
          return records.insert(builder.build(keyed, rows.row(), null));
        });
  }

  private Iterator<byte[]> withKeptValues(Cursor rows, Iterator<byte[]> changes) {
    RowBuilder builder = builder();
    return Iterators.map(
        changes,
        packed -> {
          KeyedChange keyed = KeyedChange.unpack(packed);
          rows.moveTo(Objects.requireNonNull(keyed.change.stored));
          keyed.kept = builder.kept(rows.row());
          return keyed.pack();
        });
  }

  private BiFunction<KeyedChange, byte[], InternalRow> fromSource() {
    RowBuilder builder = builder();
    SourceReader reader = new SourceReader(spec.merge(), layout);
    return (keyed, row) ->
        records.insert(builder.build(keyed, null, reader.fetch(row, keyed.change)));
  }

  private RowBuilder builder() {
    return new RowBuilder(spec.merge(), spec.token, Cells.parse(defaults));
  }

  private interface Locator extends Serializable {
    @Nullable RowAddress placeOf(RowEdit<RowAddress> change);
  }
}
