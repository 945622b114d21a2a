package org.hivemerge.spark.lake.iceberg;

import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructField;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.StoredTimes;
import org.hivemerge.spark.store.Frames;
import org.hivemerge.spark.store.Iterators;
import org.hivemerge.spark.values.SparkTypes;
import org.hivemerge.spark.values.ValueType;

/** Refuses the times that Iceberg's ORC files would give back as other ones. */
final class OrcTimes {
  private final StructField[] fields;
  private final Map<Integer, ValueType> times = new HashMap<>();

  private OrcTimes(StructField[] fields) {
    this.fields = fields;
    for (int i = 0; i < fields.length; i++) {
      Column column = SparkTypes.columnOf(fields[i]);
      if (column.type().holdsTimes()) {
        times.put(i, ValueType.of(column, fields[i].dataType(), ZoneOffset.UTC));
      }
    }
  }

  static Dataset<Row> checked(Dataset<Row> rows) {
    StructField[] fields = rows.schema().fields();
    return Frames.of(
        rows.sparkSession(),
        Frames.rowsOf(rows).mapPartitions(own -> Iterators.map(own, new OrcTimes(fields)::checked)),
        rows.schema());
  }

  private InternalRow checked(InternalRow row) {
    times.forEach(
        (place, type) -> {
          Object value = type.get(row, place);
          if (value != null) {
            type.adopt(value, type, part -> check(part, fields[place]));
          }
        });
    return row;
  }

  private static void check(Object time, StructField column) {
    if (time instanceof LocalDateTime && StoredTimes.isMovedByOrc((LocalDateTime) time)) {
      throw Refusal.of(
          ErrorCode.MERGE_LOSSY_VALUE,
          String.format(
              "ORC would move the time %s in the column %s by a second. Change the value, or set the"
                  + " table's write.format.default to parquet.",
              time, SparkTypes.columnOf(column)));
    }
  }
}
