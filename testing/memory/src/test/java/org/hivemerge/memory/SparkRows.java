package org.hivemerge.memory;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Timestamp;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.hivemerge.spark.values.SparkTypes;

/** Rows in the forms that the scenarios know from Hive. */
public final class SparkRows {
  private SparkRows() {}

  /** As Hive's driver prints them. */
  public static List<String> textsOf(Row row) {
    return IntStream.range(0, row.length())
        .mapToObj(row::get)
        .map(value -> value instanceof LocalDateTime time ? Timestamp.valueOf(time) : value)
        .map(value -> Objects.toString(value, "NULL"))
        .toList();
  }

  /** Makes a view of the text file that a scenario has staged. */
  public static void stage(SparkSession spark, String name, String definitions, Path folder) {
    StructField[] fields =
        SparkTypes.valuesOf(
                MemoryTable.columnsOf(List.of(StructType.fromDDL(definitions).fields())))
            .fields();
    StructType texts = new StructType();
    List<String> casts = new ArrayList<>();
    for (StructField field : fields) {
      texts = texts.add("c" + casts.size(), DataTypes.StringType);
      casts.add(
          "CAST(c%d AS %s) AS `%s`".formatted(casts.size(), field.dataType().sql(), field.name()));
    }
    List<Row> rows = new ArrayList<>();
    try {
      for (String line : Files.readAllLines(folder.resolve("rows"))) {
        Object[] values =
            Stream.of(line.split("\u0001", -1))
                .map(text -> text.equals("\\N") ? null : text)
                .toArray();
        rows.add(RowFactory.create(Arrays.copyOf(values, fields.length)));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    spark
        .createDataFrame(rows, texts)
        .selectExpr(casts.toArray(String[]::new))
        .createOrReplaceTempView(name);
  }
}
