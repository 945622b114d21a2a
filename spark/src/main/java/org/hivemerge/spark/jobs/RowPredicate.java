package org.hivemerge.spark.jobs;

import java.io.Serializable;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.Column;
import org.hivemerge.spark.store.Frames;
import org.hivemerge.spark.values.SparkNames;
import org.hivemerge.spark.values.SparkTypes;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** An option's predicate on a target's columns, which it sees as a query does. */
final class RowPredicate implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final String NARROW = "hive merge row";

  private final Option option;
  private final String predicate;
  private final StructField[] fields;

  RowPredicate(Option option, String predicate, List<Column> columns) {
    this.option = option;
    this.predicate = predicate;
    fields = SparkTypes.valuesOf(columns).fields();
  }

  /** What a scan must give, if it is to give these columns first. */
  StructType after(StructType first) {
    return Frames.joined(first, new StructType(fields));
  }

  /** Puts a packed {@link KeyedRow} before the values with which a scanned row ends. */
  InternalRow rowOf(byte[] packed, InternalRow scanned, int first) {
    return rowOf(
        packed,
        i -> scanned.isNullAt(first + i) ? null : scanned.get(first + i, fields[i].dataType()));
  }

  /** The same for values by the places of their columns. */
  InternalRow rowOf(byte[] packed, IntFunction<@Nullable Object> value) {
    GenericInternalRow row = new GenericInternalRow(1 + fields.length);
    row.update(0, packed);
    for (int i = 0; i < fields.length; i++) {
      row.update(1 + i, value.apply(i));
    }
    return row;
  }

  /** Takes such rows, and tells of each packed one whether it meets the predicate. */
  JavaPairRDD<byte[], Boolean> answers(SparkSession spark, JavaRDD<InternalRow> rows) {
    Dataset<Row> answers =
        Frames.select(
            Frames.of(spark, rows, after(new StructType().add(NARROW, DataTypes.BinaryType))),
            Collections.singletonList(SparkNames.quoted(NARROW)),
            option,
            predicate);
    return Frames.rowsOf(answers)
        .mapToPair(
            answer ->
                new Tuple2<>(answer.getBinary(0), !answer.isNullAt(1) && answer.getBoolean(1)));
  }
}
