package org.hivemerge.spark.jobs;

import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.spark.sql.catalyst.InternalRow;
import org.hivemerge.core.columns.Batch;
import org.hivemerge.core.columns.Target;
import org.hivemerge.core.jobs.Pass;
import org.hivemerge.core.schema.Column;

/** The only partitions that can hold a batch's keys, if no key ever changes its own. */
final class BatchPartitions implements Predicate<InternalRow> {
  /** It gives no column a value, and so stands for every partition. */
  private static final List<String> ANYWHERE = Collections.emptyList();

  private final List<Column> columns;
  private final Set<List<String>> listed;

  private final RowValues stored;

  private BatchPartitions(Batch batch, Set<List<String>> listed) {
    this.listed = listed;
    columns = batch.fixedPartitionColumns();
    Target target = batch.target();
    stored = new RowValues(target.table(), target.key()).reading(target.table().partitionColumns());
  }

  /** Empty if all partitions must be read. */
  static Optional<BatchPartitions> of(Pass pass, SourceRows source) {
    Batch batch = pass.batch().get();
    if (batch.fixedPartitionColumns().isEmpty()) {
      return Optional.empty();
    }
    SourceLayout layout = source.layout;
    Set<List<String>> listed =
        new HashSet<>(source.all().mapPartitions(rows -> list(batch, layout, rows)).collect());
    return listed.contains(ANYWHERE)
        ? Optional.empty()
        : Optional.of(new BatchPartitions(batch, listed));
  }

  /** Takes a partition's values, because 007 and 7 are one number. */
  @Override
  public boolean test(InternalRow partition) {
    return listed.contains(stored.turnTo(partition).partitionTexts(columns));
  }

  private static Iterator<List<String>> list(
      Batch batch, SourceLayout layout, Iterator<InternalRow> rows) {
    List<Column> columns = batch.fixedPartitionColumns();
    SourceRow source = SourceRow.of(batch, layout);
    Set<List<String>> listed = new HashSet<>();
    while (rows.hasNext()) {
      List<String> partition = partitionOf(source, rows.next(), columns);
      if (partition.equals(ANYWHERE)) {
        return Collections.singleton(ANYWHERE).iterator();
      }
      listed.add(partition);
    }
    return listed.iterator();
  }

  private static List<String> partitionOf(SourceRow source, InternalRow row, List<Column> columns) {
    RowValues values = source.turnTo(row);
    if (source.deletes()) {
      // A delete's other columns may hold anything.
      return ANYWHERE;
    }
    List<String> texts = values.partitionTexts(columns);
    return texts.contains("") ? ANYWHERE : texts;
  }
}
