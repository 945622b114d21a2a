package org.hivemerge.spark.jobs;

import java.io.Serializable;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.spark.api.java.JavaRDD;
import org.hivemerge.core.columns.Target;
import org.hivemerge.core.jobs.Merge;
import org.hivemerge.core.schema.Column;
import org.hivemerge.spark.acid.metastore.HiveTable;
import org.hivemerge.spark.acid.types.PartitionValues;

/** The only partitions that can hold a batch's keys, if no key ever changes its own. */
public final class BatchPartitions implements Predicate<String> {
  /** It gives no column a value, and so stands for every partition. */
  private static final List<String> ANYWHERE = Collections.emptyList();

  private final List<Column> columns;
  private final Set<List<String>> listed;
  private final PartitionValues names;
  private final RowValues stored;

  private BatchPartitions(Merge merge, Set<List<String>> listed, HiveTable table) {
    this.listed = listed;
    columns = merge.fixedPartitionColumns();
    names = new PartitionValues(table);
    Target target = merge.target();
    stored = new RowValues(target.table(), target.key()).reading(target.table().partitionColumns());
  }

  /** Empty if all partitions must be read. */
  public static Optional<BatchPartitions> of(
      InTask merge, SourceLayout layout, JavaRDD<byte[]> source, HiveTable table) {
    if (merge.get().fixedPartitionColumns().isEmpty()) {
      return Optional.empty();
    }
    Set<List<String>> listed =
        new HashSet<>(source.mapPartitions(rows -> list(merge.get(), layout, rows)).collect());
    return listed.contains(ANYWHERE)
        ? Optional.empty()
        : Optional.of(new BatchPartitions(merge.get(), listed, table));
  }

  /** Gives the merge on the driver and in a task. */
  public interface InTask extends Supplier<Merge>, Serializable {}

  /** Takes a partition's name. It goes by the values, because 007 and 7 are one number. */
  @Override
  public boolean test(String partition) {
    return listed.contains(stored.turnTo(names.parse(partition)).partitionTexts(columns));
  }

  private static Iterator<List<String>> list(
      Merge merge, SourceLayout layout, Iterator<byte[]> rows) {
    List<Column> columns = merge.fixedPartitionColumns();
    SourceRow source = SourceRow.of(merge, layout);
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

  private static List<String> partitionOf(SourceRow source, byte[] row, List<Column> columns) {
    RowValues values = source.turnTo(row);
    if (source.deletes()) {
      // A delete's other columns may hold anything.
      return ANYWHERE;
    }
    List<String> texts = values.partitionTexts(columns);
    return texts.contains("") ? ANYWHERE : texts;
  }
}
