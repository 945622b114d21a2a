package org.hivemerge.spark.jobs;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.jobs.Result;
import org.hivemerge.spark.values.SparkTypes;
import org.jspecify.annotations.Nullable;

/** A job's result as Spark's rows, which also say whether it was skipped and which write it was. */
public final class Counts {
  private final StructType schema;
  private final List<Row> rows = new ArrayList<>();

  Counts(Result result, boolean wasSkipped, @Nullable Long writeId) {
    schema =
        SparkTypes.valuesOf(result.columns())
            .add("skipped", DataTypes.BooleanType)
            .add("write_id", DataTypes.LongType);
    for (List<@Nullable Object> values : result.rows()) {
      rows.add(
          RowFactory.create(
              Stream.concat(values.stream(), Stream.of(wasSkipped, writeId)).toArray()));
    }
  }

  public StructType schema() {
    return schema;
  }

  public List<Row> rows() {
    return Collections.unmodifiableList(rows);
  }

  @Override
  public String toString() {
    return Arrays.toString(schema.fieldNames()) + " = " + Messages.list(rows);
  }
}
