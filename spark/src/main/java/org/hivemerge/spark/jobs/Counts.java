package org.hivemerge.spark.jobs;

import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.hivemerge.core.error.Messages;
import org.jspecify.annotations.Nullable;

/** What a merge or an erasure did, by the names of the counts. */
public final class Counts {
  private final Map<String, @Nullable Object> values;

  /** Takes the write id that the target got, if it was written. */
  Counts(
      Map<String, ? extends @Nullable Object> counts, boolean wasSkipped, @Nullable Long writeId) {
    values = new LinkedHashMap<>(counts);
    values.put("skipped", wasSkipped);
    values.put("write_id", writeId);
  }

  public StructType schema() {
    StructType schema = new StructType();
    for (Map.Entry<String, @Nullable Object> count : values.entrySet()) {
      schema =
          schema.add(
              count.getKey(),
              count.getValue() instanceof Boolean ? DataTypes.BooleanType : DataTypes.LongType);
    }
    return schema;
  }

  public Row row() {
    return RowFactory.create(values.values().toArray());
  }

  @Override
  public String toString() {
    return Messages.list(values.entrySet());
  }
}
