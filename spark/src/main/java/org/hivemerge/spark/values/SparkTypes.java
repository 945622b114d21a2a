package org.hivemerge.spark.values;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.orc.TypeDescription;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;

/** Translates between Spark's types and those of {@link ColumnType}, which ORC's classes parse. */
public final class SparkTypes {
  /** A union is a struct of this field and then field0, field1 and so on. */
  public static final String UNION_TAG = "tag";

  private static final Pattern SPELLED_ALIKE =
      Pattern.compile(
          "boolean|tinyint|smallint|int|bigint|float|double|string|binary|date|timestamp"
              + "|decimal\\(\\d+,\\d+\\)|(var)?char\\(\\d+\\)");

  private SparkTypes() {}

  /** Changes each plain type, at any depth. All nested values become nullable. */
  public static DataType mapLeaves(DataType type, UnaryOperator<DataType> change) {
    if (type instanceof ArrayType) {
      return DataTypes.createArrayType(mapLeaves(((ArrayType) type).elementType(), change));
    }
    if (type instanceof MapType) {
      MapType map = (MapType) type;
      return DataTypes.createMapType(
          mapLeaves(map.keyType(), change), mapLeaves(map.valueType(), change));
    }
    if (type instanceof StructType) {
      return DataTypes.createStructType(
          Arrays.stream(((StructType) type).fields())
              .map(
                  field ->
                      DataTypes.createStructField(
                          field.name(), mapLeaves(field.dataType(), change), true))
              .toArray(StructField[]::new));
    }
    return change.apply(type);
  }

  public static Column columnOf(StructField field) {
    return new Column(field.name(), ColumnType.parse(hiveTypeOf(field.dataType(), field.name())));
  }

  /** With the lengths of CHAR and VARCHAR. */
  public static DataType declaredTypeOf(Column column) {
    return sparkTypeOf(orcTypeOf(column));
  }

  /** The columns as a query sees them, with the metadata by which Spark compares a CHAR. */
  public static StructType valuesOf(List<Column> columns) {
    return CharVarcharUtils.replaceCharVarcharWithStringInSchema(
        new StructType(
            columns.stream()
                .map(column -> field(column.name(), declaredTypeOf(column)))
                .toArray(StructField[]::new)));
  }

  /** The type of the values in Spark's rows, where CHAR and VARCHAR are strings. */
  public static DataType valueTypeOf(Column column) {
    return CharVarcharUtils.replaceCharVarcharWithString(sparkTypeOf(orcTypeOf(column)));
  }

  /** Both of Spark's timestamps become Hive's, which has no zone. */
  public static String hiveTypeOf(DataType type, String column) {
    if (type instanceof ArrayType) {
      return "array<" + hiveTypeOf(((ArrayType) type).elementType(), column) + ">";
    }
    if (type instanceof MapType) {
      MapType map = (MapType) type;
      return "map<"
          + hiveTypeOf(map.keyType(), column)
          + ","
          + hiveTypeOf(map.valueType(), column)
          + ">";
    }
    if (type instanceof StructType
        && ((StructType) type).fields().length > 0
        && Arrays.stream(((StructType) type).fieldNames()).allMatch(name -> name.matches("\\w+"))) {
      return Arrays.stream(((StructType) type).fields())
          .map(f -> f.name().toLowerCase(Locale.ROOT) + ":" + hiveTypeOf(f.dataType(), column))
          .collect(Collectors.joining(",", "struct<", ">"));
    }
    String name = type.equals(DataTypes.TimestampNTZType) ? "timestamp" : type.catalogString();
    if (!SPELLED_ALIKE.matcher(name).matches()) {
      throw Refusal.of(
          ErrorCode.MERGE_UNSUPPORTED,
          "Hive has no type like "
              + Messages.quote(name)
              + " for the column "
              + Messages.quote(column)
              + ". Cast it to another type.");
    }
    return name;
  }

  public static TypeDescription orcTypeOf(Column column) {
    String type = column.type().toString().toLowerCase(Locale.ROOT);
    // Hive lets a table have this type, but writes no value of it, and cannot read the table.
    if (type.contains("with local time zone")) {
      throw unknown(column);
    }
    try {
      return TypeDescription.fromString(type);
    } catch (IllegalArgumentException e) {
      throw unknown(column);
    }
  }

  private static Refusal unknown(Column column) {
    return Refusal.of(
        ErrorCode.MERGE_UNSUPPORTED,
        "Hive cannot keep the column "
            + column
            + " "
            + column.type().toString().toLowerCase(Locale.ROOT)
            + " in ORC files. Change its type with Hive.");
  }

  private static DataType sparkTypeOf(TypeDescription type) {
    List<TypeDescription> children = type.getChildren();
    List<StructField> fields = new ArrayList<>();
    switch (type.getCategory()) {
      case TIMESTAMP:
        return DataTypes.TimestampNTZType;
      case LIST:
        return DataTypes.createArrayType(sparkTypeOf(children.get(0)));
      case MAP:
        return DataTypes.createMapType(sparkTypeOf(children.get(0)), sparkTypeOf(children.get(1)));
      case STRUCT:
        for (int i = 0; i < children.size(); i++) {
          fields.add(field(type.getFieldNames().get(i), sparkTypeOf(children.get(i))));
        }
        return DataTypes.createStructType(fields);
      case UNION:
        fields.add(field(UNION_TAG, DataTypes.IntegerType));
        for (int i = 0; i < children.size(); i++) {
          fields.add(field("field" + i, sparkTypeOf(children.get(i))));
        }
        return DataTypes.createStructType(fields);
      default:
        // By its name, because the constructors of CHAR and VARCHAR differ in Spark 4.
        return DataType.fromDDL(type.toString());
    }
  }

  private static StructField field(String name, DataType type) {
    return DataTypes.createStructField(name, type, true);
  }
}
