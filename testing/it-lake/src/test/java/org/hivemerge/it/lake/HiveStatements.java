package org.hivemerge.it.lake;

import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.spark.Spark3Util;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.hivemerge.memory.SparkRows;

/** Puts the scenarios' statements into Spark's words, where those differ from Hive's. */
final class HiveStatements {
  private static final Pattern DEFAULT = Pattern.compile("((\\w+) \\w+) DEFAULT ('[^']*'|\\d+)");

  private final Map<Pattern, Consumer<MatchResult>> kinds = new LinkedHashMap<>();
  private final Map<String, Runnable> stagedFiles = new HashMap<>();
  private final SparkSession spark;

  HiveStatements(SparkSession spark, Format format) {
    this.spark = spark;
    on(
        "CREATE TABLE (\\w+) \\((.*?)\\) +(?:PARTITIONED BY \\((.*?)\\) +)?(?:CLUSTERED BY \\((\\w+)[^)]*\\) INTO (\\d+) BUCKETS +)?STORED AS ORC.*",
        said -> create(said, format));
    on(
        "CREATE EXTERNAL TABLE (\\w+) \\((.*)\\) LOCATION '(.*)'",
        said ->
            stagedFiles.put(
                said.group(1),
                () ->
                    SparkRows.stage(
                        spark, said.group(1), said.group(2), Path.of(URI.create(said.group(3))))));
    on("CREATE VIEW (.*)", said -> query("CREATE TEMPORARY VIEW " + said.group(1)));
    on("(ALTER TABLE .*) CASCADE", said -> query(said.group(1)));
    on("TRUNCATE TABLE (\\w+)", said -> query("DELETE FROM " + said.group(1)));
    on("INSERT INTO (\\w+) ((?:VALUES|SELECT).*)", said -> insert(said.group(1), said.group(2)));
  }

  List<List<String>> run(String statement) {
    for (Map.Entry<Pattern, Consumer<MatchResult>> kind : kinds.entrySet()) {
      Matcher said = kind.getKey().matcher(statement.strip());
      if (said.matches()) {
        kind.getValue().accept(said);
        return List.of();
      }
    }
    if (statement.equals("SHOW TABLES")) {
      return Stream.concat(
              query(statement).where("NOT isTemporary").collectAsList().stream()
                  .map(row -> row.getString(1)),
              stagedFiles.keySet().stream())
          .map(List::of)
          .toList();
    }
    return query(statement).collectAsList().stream().map(SparkRows::textsOf).toList();
  }

  Dataset<Row> query(String statement) {
    stagedFiles.values().forEach(Runnable::run);
    return spark.sql(statement);
  }

  private void on(String pattern, Consumer<MatchResult> work) {
    kinds.put(Pattern.compile(pattern, Pattern.DOTALL), work);
  }

  /** Hive's buckets become Iceberg's hidden partitions. */
  private void create(MatchResult said, Format format) {
    String columns = said.group(2);
    List<String> partitions = new ArrayList<>();
    if (said.group(3) != null) {
      columns += ", " + said.group(3);
      partitions.addAll(List.of(StructType.fromDDL(said.group(3)).fieldNames()));
    }
    if (said.group(4) != null && !format.isDelta()) {
      partitions.add("bucket(" + said.group(5) + ", " + said.group(4) + ")");
    }
    List<MatchResult> defaults = DEFAULT.matcher(columns).results().toList();
    query(
        "CREATE TABLE %s (%s) USING %s %s TBLPROPERTIES (%s%s)"
            .formatted(
                said.group(1),
                format.isDelta() ? columns : DEFAULT.matcher(columns).replaceAll("$1"),
                format.provider(),
                partitions.isEmpty()
                    ? ""
                    : "PARTITIONED BY (" + String.join(", ", partitions) + ")",
                format.properties,
                defaults.isEmpty() ? "" : ", 'delta.feature.allowColumnDefaults'='supported'"));
    if (!format.isDelta()) {
      defaults.forEach(column -> setDefault(said.group(1), column.group(2), column.group(3)));
    }
  }

  /** Iceberg has defaults from format 3 on, and Spark 3.5 has no statement for them. */
  private void setDefault(String table, String column, String value) {
    query("ALTER TABLE " + table + " SET TBLPROPERTIES ('format-version'='3')");
    icebergTable(table)
        .updateSchema()
        .updateColumnDefault(
            column,
            value.startsWith("'")
                ? Literal.of(value.replace("'", ""))
                : Literal.of(Long.parseLong(value)))
        .commit();
  }

  Table icebergTable(String name) {
    try {
      return Spark3Util.loadIcebergTable(spark, name);
    } catch (AnalysisException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Hive casts a text to any column's type. */
  private void insert(String table, String query) {
    StructField[] columns = spark.table(table).schema().fields();
    String[] names =
        IntStream.range(0, columns.length).mapToObj(i -> "c" + i).toArray(String[]::new);
    String[] casts = new String[columns.length];
    Arrays.setAll(casts, i -> "CAST(%s AS %s)".formatted(names[i], columns[i].dataType().sql()));
    query(query).toDF(names).selectExpr(casts).write().insertInto(table);
  }
}
