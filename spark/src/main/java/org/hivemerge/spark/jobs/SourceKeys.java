package org.hivemerge.spark.jobs;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.sources.GreaterThanOrEqual;
import org.apache.spark.sql.sources.LessThanOrEqual;
import org.apache.spark.sql.sources.Or;
import org.hivemerge.core.columns.Key;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.values.Cells;
import org.hivemerge.core.values.NumberRanges;
import org.jspecify.annotations.Nullable;

/** How many rows a source has, and where their keys lie by the key's first integer column. */
final class SourceKeys {
  static final SourceKeys NONE = new SourceKeys(0, Collections.emptyList());

  final long rows;

  /** Each stored row with one of the keys passes them all. */
  final List<Filter> filters;

  private SourceKeys(long rows, List<Filter> filters) {
    this.rows = rows;
    this.filters = filters;
  }

  /** Takes packed {@link KeyedRow}s. */
  static SourceKeys of(JavaRDD<byte[]> source, Key key) {
    for (Column column : key.columns()) {
      if (column.type().kind() == ColumnType.Kind.INTEGER && !column.isPartition()) {
        int position = key.columns().indexOf(column);
        NumberRanges ranges =
            source.aggregate(
                new NumberRanges(),
                (ofTask, row) -> ofTask.add(numberIn(row, position)),
                NumberRanges::addAll);
        return new SourceKeys(ranges.count(), within(column.name(), ranges.bounds()));
      }
    }
    return new SourceKeys(source.count(), Collections.emptyList());
  }

  private static @Nullable Long numberIn(byte[] row, int position) {
    String text = Cells.valueIn(KeyedRow.keyIn(row).cells, position);
    return text == null ? null : Long.valueOf(text);
  }

  /** One filter for each gap, because ORC gives up on an OR of many ANDs. */
  private static List<Filter> within(String column, List<Long> bounds) {
    List<Filter> filters = new ArrayList<>();
    for (int i = 0; i < bounds.size(); i += 2) {
      Filter from = new GreaterThanOrEqual(column, bounds.get(i));
      filters.add(i == 0 ? from : new Or(new LessThanOrEqual(column, bounds.get(i - 1)), from));
    }
    if (!bounds.isEmpty()) {
      filters.add(new LessThanOrEqual(column, bounds.get(bounds.size() - 1)));
    }
    return filters;
  }
}
