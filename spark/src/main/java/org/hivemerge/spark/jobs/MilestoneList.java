package org.hivemerge.spark.jobs;

import java.util.ArrayList;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.unsafe.types.UTF8String;
import org.hivemerge.core.columns.Batch;
import org.hivemerge.core.findings.EditKind;
import org.hivemerge.core.jobs.Pass;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.rules.Milestones;
import org.hivemerge.core.rules.NarrowRow;
import org.hivemerge.core.rules.RowEdit;
import org.hivemerge.core.sidetables.EventTable;
import org.hivemerge.core.values.PlainCasts;
import org.hivemerge.spark.store.Frames;
import org.hivemerge.spark.store.Iterators;
import org.hivemerge.spark.store.RowAddress;
import org.hivemerge.spark.store.Transaction;

/** Lists a merge's {@link Milestones}: a stack's extracts, or a sequence's truncations. */
final class MilestoneList {
  private MilestoneList() {}

  /** Takes the source's rows, whole and as packed {@link KeyedRow}s. */
  static Milestones of(Pass pass, SourceRows source, JavaRDD<byte[]> narrow, Transaction tables) {
    JavaRDD<String> entries =
        pass.options.isStack() ? extracts(narrow) : truncations(pass.batch().get(), source);
    if (pass.readsTruncations()) {
      EventTable memory = pass.events().get();
      entries = entries.union(SideReader.truncations(memory, tables.scan(memory.name(), null)));
    }
    JavaRDD<String> distinct = entries.distinct(1);
    pass.batch().get().requireFewMilestones(distinct.count());
    return new Milestones(distinct.collect());
  }

  /** The packed {@link KeyedEdit}s by which the memory learns the new truncations. */
  static JavaRDD<byte[]> edits(Pass pass, Milestones listed) {
    RowKey allKeys = RowKey.ofDigest(UTF8String.fromString(EventTable.ALL_KEYS));
    List<byte[]> edits = new ArrayList<>();
    listed
        .newTruncations()
        .forEach(
            (order, time) -> {
              RowEdit<RowAddress> edit = new RowEdit<>(EditKind.REMEMBER);
              edit.order = order;
              edit.time = time.isEmpty() ? null : PlainCasts.apply(time, pass.target.timeType());
              edits.add(new KeyedEdit(allKeys, edit).pack());
            });
    return edits.isEmpty() ? Frames.context().emptyRDD() : Frames.context().parallelize(edits, 1);
  }

  private static JavaRDD<String> extracts(JavaRDD<byte[]> narrow) {
    return narrow.mapPartitions(
        rows ->
            Iterators.map(
                rows,
                packed -> {
                  NarrowRow<RowAddress> row = KeyedRow.unpack(packed).row;
                  return row.order == null || row.loss != null
                      ? null
                      : Milestones.entry(row.order, row.time, null);
                }));
  }

  private static JavaRDD<String> truncations(Batch batch, SourceRows source) {
    if (!batch.options().has(Option.TRUNCATE_WHEN)) {
      return Frames.context().emptyRDD();
    }
    SourceLayout layout = source.layout;
    return source
        .all()
        .mapPartitions(
            rows -> {
              SourceRow reader = SourceRow.of(batch, layout);
              return Iterators.map(
                  rows,
                  given -> {
                    if (!reader.isTruncation(given)) {
                      return null;
                    }
                    reader.turnTo(given);
                    NarrowRow<RowAddress> row = new NarrowRow<>(NarrowRow.Side.SOURCE);
                    reader.order(row, batch);
                    return Milestones.entry(
                        reader.loss() == null ? row.order : null, row.time, null);
                  });
            });
  }
}
