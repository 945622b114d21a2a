package org.hivemerge.memory;

import java.time.ZoneOffset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.CreateStruct;
import org.apache.spark.sql.expressions.UserDefinedFunction;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.hivemerge.core.hash.RowEncoder;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.spark.values.ValueType;

/** The functions row_hash and row_hash128, for the scenarios' own statements. */
public final class RowHashes {
  private RowHashes() {}

  public static void register(SparkSession spark) {
    register(
        spark,
        "row_hash",
        functions.udf((UDF1<Row, Long>) row -> encoded(row).hash64(), DataTypes.LongType));
    register(
        spark,
        "row_hash128",
        functions.udf((UDF1<Row, String>) row -> encoded(row).hash128(), DataTypes.StringType));
  }

  /** Spark's own functions take a fixed number of arguments, so these come as one struct. */
  private static void register(SparkSession spark, String name, UserDefinedFunction ofRow) {
    spark
        .sessionState()
        .functionRegistry()
        .createOrReplaceTempFunction(
            name,
            values ->
                ofRow.apply(new org.apache.spark.sql.Column(CreateStruct.create(values))).expr(),
            "java_udf");
  }

  private static RowEncoder encoded(Row row) {
    InternalRow values =
        (InternalRow) CatalystTypeConverters.createToCatalystConverter(row.schema()).apply(row);
    RowEncoder encoder = new RowEncoder();
    encoder.startRow();
    for (int i = 0; i < row.length(); i++) {
      StructField field = row.schema().fields()[i];
      ValueType type =
          ValueType.of(
              new Column(
                  "value", ColumnType.parse(field.dataType().catalogString().replace("_ntz", ""))),
              field.dataType(),
              ZoneOffset.UTC);
      type.hash(values, i, encoder);
    }
    return encoder;
  }
}
