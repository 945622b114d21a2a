package org.hivemerge.spark.rows;

import java.io.Serializable;
import java.util.ArrayList;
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
import org.hivemerge.core.values.PlainCasts;
import org.hivemerge.spark.metastore.HiveTable;
import org.hivemerge.spark.types.PartitionValues;

/** The only partitions that can hold a batch's keys, if no key ever changes its own. */
public final class BatchPartitions implements Predicate<String> {
  /** Stands for a row whose key may be anywhere. */
  private static final List<String> UNKNOWN = Collections.emptyList();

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
    return listed.contains(UNKNOWN)
        ? Optional.empty()
        : Optional.of(new BatchPartitions(merge.get(), listed, table));
  }

  /** Gives the merge on the driver and in a task. */
  public interface InTask extends Supplier<Merge>, Serializable {}

  /** Takes a partition's name. It goes by the values, because 007 and 7 are one number. */
  @Override
  public boolean test(String partition) {
    return listed.contains(textsOf(stored.turnTo(names.parse(partition)), columns));
  }

  private static Iterator<List<String>> list(
      Merge merge, SourceLayout layout, Iterator<byte[]> rows) {
    List<Column> columns = merge.fixedPartitionColumns();
    SourceRow source = SourceRow.of(merge, layout);
    Set<List<String>> listed = new HashSet<>();
    while (rows.hasNext() && !listed.contains(UNKNOWN)) {
      RowValues values = source.turnTo(rows.next());
      // A delete's other columns may hold anything.
      listed.add(source.deletes() ? UNKNOWN : textsOf(values, columns));
    }
    return listed.iterator();
  }

  private static List<String> textsOf(RowValues values, List<Column> columns) {
    List<String> texts = new ArrayList<>();
    for (Column column : columns) {
      Object value = values.plain(column);
      if (value == null || value.equals("")) {
        return new ArrayList<>(UNKNOWN);
      }
      texts.add(PlainCasts.print(value));
    }
    return texts;
  }
}
