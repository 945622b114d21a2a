package org.hivemerge.spark.acid.types;

import java.util.Arrays;
import java.util.Optional;
import org.apache.spark.sql.connector.catalog.MetadataColumn;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.hivemerge.spark.values.SparkNames;

/** The hidden columns that say where a row is. A change deletes a row by them. */
public enum RowIdColumn {
  ROW_ID("row__id", idType("writeid", "bucketid", "rowid"), "The row's id, as in Hive"),
  /** It is a plain column, and only on request. */
  SPARK_ACID_ROW_ID("rowId", idType("writeId", "bucketId", "rowId"), "As in spark-acid"),
  WRITE("row__write_id", DataTypes.LongType, "The write that added the row"),
  BUCKET_PROPERTY("row__bucket_id", DataTypes.IntegerType, "The bucket and the statement"),
  ROW("row__row_id", DataTypes.LongType, "The row's number within those"),
  PARTITION("row__partition", DataTypes.StringType, "The name of the row's partition"),
  BUCKET("row__bucket", DataTypes.IntegerType, "The number of the row's bucket"),
  VERSION("row__version", DataTypes.LongType, "The write up to which the table is complete"),
  /** It is a plain column of a table's changes. */
  CHANGE("row__change", DataTypes.StringType, "Whether the row was added or deleted");

  private final String columnName;

  @SuppressWarnings("ImmutableEnumChecker") // Spark's types never change.
  private final DataType type;

  private final String comment;

  RowIdColumn(String columnName, DataType type, String comment) {
    this.columnName = columnName;
    this.type = type;
    this.comment = comment;
  }

  public static Optional<RowIdColumn> named(String name) {
    return Arrays.stream(values()).filter(column -> column.columnName.equals(name)).findFirst();
  }

  public static MetadataColumn[] hidden(boolean rowsHaveIds) {
    return Arrays.stream(values())
        .filter(column -> column != SPARK_ACID_ROW_ID && column != CHANGE)
        .filter(column -> rowsHaveIds || column == VERSION)
        .map(RowIdColumn::asMetadata)
        .toArray(MetadataColumn[]::new);
  }

  public String columnName() {
    return columnName;
  }

  public DataType type() {
    return type;
  }

  public NamedReference reference() {
    return SparkNames.reference(columnName);
  }

  /** The others differ from row to row. */
  public boolean isOfTheFile() {
    return compareTo(PARTITION) >= 0;
  }

  private MetadataColumn asMetadata() {
    return new MetadataColumn() {
      @Override
      public String name() {
        return columnName;
      }

      @Override
      public DataType dataType() {
        return type;
      }

      /** Spark demands a row id without NULLs, and gives an inserted row NULLs as its metadata. */
      @Override
      public boolean isNullable() {
        return isOfTheFile();
      }

      @Override
      public String comment() {
        return comment;
      }
    };
  }

  private static DataType idType(String write, String bucketProperty, String row) {
    return new StructType()
        .add(write, DataTypes.LongType)
        .add(bucketProperty, DataTypes.IntegerType)
        .add(row, DataTypes.LongType);
  }
}
