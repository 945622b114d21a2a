package org.hivemerge.spark.rows;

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
import org.hivemerge.spark.metastore.HiveTable;
import org.hivemerge.spark.types.PartitionValues;

/** The only partitions that can hold a batch's keys, if no key ever changes its own. */
public final class BatchPartitions implements Predicate<String> {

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
    return listed.stream().anyMatch(BatchPartitions::isUnknown)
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
      RowValues values = source.turnTo(rows.next());
      // A delete's other columns may hold anything.
      List<String> texts =
          source.deletes() ? Collections.singletonList("") : values.partitionTexts(columns);
      listed.add(texts);
      if (isUnknown(texts)) {
        break;
      }
    }
    return listed.iterator();
  }

  /** The key of a row that lacks one of its partition's values may be anywhere. */
  private static boolean isUnknown(List<String> texts) {
    return texts.contains("");
  }
}
