package org.hivemerge.spark.acid.types;

import java.util.List;
import org.apache.orc.TypeDescription;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.hivemerge.spark.acid.metastore.HiveColumn;
import org.hivemerge.spark.values.SparkTypes;

/** A Hive table's columns as Spark and ORC describe them. */
public final class HiveTypes {
  private HiveTypes() {}

  public static TypeDescription orcRowOf(List<HiveColumn> columns) {
    TypeDescription row = TypeDescription.createStruct();
    columns.forEach(column -> row.addField(column.name(), SparkTypes.orcTypeOf(column.plain())));
    return row;
  }

  public static StructType schemaOf(List<HiveColumn> columns) {
    return new StructType(columns.stream().map(HiveTypes::fieldOf).toArray(StructField[]::new));
  }

  public static StructType valuesOf(List<HiveColumn> columns) {
    return CharVarcharUtils.replaceCharVarcharWithStringInSchema(schemaOf(columns));
  }

  /** Spark compares a CHAR with its spaces, and adds them by itself only in a query. */
  public static UTF8String padded(UTF8String text, int length) {
    return text.rpad(length, UTF8String.blankString(1));
  }

  /** Each is nullable, because Hive adds NOT NULL to a column without looking at its rows. */
  private static StructField fieldOf(HiveColumn column) {
    MetadataBuilder metadata = new MetadataBuilder();
    if (column.comment() != null) {
      metadata.putString("comment", column.comment());
    }
    if (column.defaultValue() != null) {
      metadata.putString(
          "CURRENT_DEFAULT",
          "CAST("
              + column.defaultValue()
              + " AS "
              + SparkTypes.valueTypeOf(column.plain()).sql()
              + ")");
    }
    return DataTypes.createStructField(
        column.name(), SparkTypes.declaredTypeOf(column.plain()), true, metadata.build());
  }
}
