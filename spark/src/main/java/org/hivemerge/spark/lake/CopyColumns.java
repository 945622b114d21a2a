package org.hivemerge.spark.lake;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.CharType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.ShortType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.VarcharType;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.spark.values.SparkNames;
import org.hivemerge.spark.values.SparkTypes;

/** The columns of a transactional table in Iceberg's types, in which each value keeps its hash. */
final class CopyColumns {
  final StructType types;
  final List<String> partitions;

  private final List<org.apache.spark.sql.Column> values = new ArrayList<>();

  /** Refuses a column that Iceberg cannot hold. */
  CopyColumns(TableSchema original, StructType declared) {
    StructType copied = new StructType();
    for (StructField field : declared.fields()) {
      String type = Objects.requireNonNull(original.column(field.name())).type().toString();
      if (type.matches("(.*[<,:])?uniontype<.*|.*[<,:]char\\(.*")) {
        throw Refusal.of(
            ErrorCode.MERGE_UNSUPPORTED,
            String.format(
                "Iceberg cannot hold the column %s of %s, which is %s. Nothing was copied. Give it"
                    + " a type without a union, and with STRING for a nested CHAR.",
                Messages.quote(field.name()), original, type));
      }
      DataType wider = SparkTypes.mapLeaves(field.dataType(), CopyColumns::widened);
      org.apache.spark.sql.Column value = functions.col(SparkNames.quoted(field.name()));
      values.add(
          (field.dataType() instanceof CharType ? functions.rtrim(value) : value)
              .cast(wider)
              .as(field.name()));
      copied = copied.add(DataTypes.createStructField(field.name(), wider, true, field.metadata()));
    }
    types = copied;
    partitions =
        original.partitionColumns().stream().map(Column::name).collect(Collectors.toList());
  }

  /** Takes rows of the original. */
  Dataset<Row> of(Dataset<Row> rows) {
    return rows.select(values.toArray(new org.apache.spark.sql.Column[0]));
  }

  /** Takes rows of the copy, whose columns may have another order. */
  Dataset<Row> in(Dataset<Row> copy) {
    return copy.selectExpr(
        Stream.of(types.fieldNames()).map(SparkNames::quoted).toArray(String[]::new));
  }

  /** The name of a row's partition, in either table. */
  org.apache.spark.sql.Column partitionName() {
    return functions.concat_ws(
        "/",
        partitions.stream()
            .map(
                name ->
                    functions.concat(
                        functions.lit(name + "="),
                        functions.coalesce(
                            functions.col(SparkNames.quoted(name)).cast(DataTypes.StringType),
                            functions.lit("NULL"))))
            .toArray(org.apache.spark.sql.Column[]::new));
  }

  private static DataType widened(DataType type) {
    if (type instanceof ByteType || type instanceof ShortType) {
      return DataTypes.IntegerType;
    }
    return type instanceof CharType || type instanceof VarcharType ? DataTypes.StringType : type;
  }
}
