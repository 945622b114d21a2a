package org.hivemerge.memory;

import java.net.URI;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.sidetables.SideTableNames;
import org.hivemerge.spark.store.Frames;
import org.hivemerge.spark.store.Iterators;
import org.hivemerge.spark.store.RowCursor;
import org.hivemerge.spark.values.SparkTypes;
import org.hivemerge.spark.values.ValueType;

/** Runs the few kinds of statement with which the scenarios make and read their tables. */
final class Statements {
  private static final Pattern DEFAULT = Pattern.compile("((\\w+) \\w+) DEFAULT ('[^']*'|\\d+)");
  private static final Pattern PROPERTY = Pattern.compile("'([^']*)'='([^']*)'");

  private final Map<Pattern, Consumer<MatchResult>> kinds = new LinkedHashMap<>();
  private final Map<String, Runnable> stagedFiles = new HashMap<>();
  private final SparkSession spark;
  private final MemoryStore store;
  private final String database;

  Statements(SparkSession spark, MemoryStore store, String database) {
    this.spark = spark;
    this.store = store;
    this.database = database;
    on(
        "CREATE TABLE (\\w+) \\((.*?)\\) +(?:PARTITIONED BY \\((.*?)\\) +)?(?:CLUSTERED .*)?STORED AS ORC.*",
        said ->
            create(
                named(said.group(1)),
                said.group(2) + (said.group(3) == null ? "" : ", " + said.group(3))));
    on(
        "CREATE EXTERNAL TABLE (\\w+) \\((.*)\\) LOCATION '(.*)'",
        said ->
            stagedFiles.put(
                said.group(1),
                () ->
                    SparkRows.stage(
                        spark, said.group(1), said.group(2), Path.of(URI.create(said.group(3))))));
    on("CREATE VIEW (.*)", said -> run("CREATE TEMPORARY VIEW " + said.group(1)));
    on("DROP TABLE (?:IF EXISTS )?(\\w+)", said -> store.tables.remove(named(said.group(1))));
    on(
        "ALTER TABLE (\\w+) ADD COLUMNS \\((.*)\\).*",
        said -> table(said).schema = table(said).schema.with(columns(said.group(2))));
    on(
        "ALTER TABLE (\\w+) SET TBLPROPERTIES \\((.*)\\)",
        said ->
            PROPERTY
                .matcher(said.group(2))
                .results()
                .forEach(set -> table(said).setProperties(Map.of(set.group(1), set.group(2)))));
    on(
        "INSERT INTO (\\w+) ((?:VALUES|SELECT).*)",
        said -> write(table(said), List.of(), said.group(2)));
    on(
        "(?:DELETE FROM|TRUNCATE TABLE) (\\w+)(?: WHERE (.*))?",
        said -> rewrite(said, column -> column, "NOT " + holds(said.group(2))));
    on(
        "UPDATE (\\w+) SET (\\w+) = ([^,]*?)(?: WHERE (.*))?",
        said ->
            rewrite(
                said,
                column ->
                    column.equals(said.group(2))
                        ? "IF(%s, %s, %s)".formatted(holds(said.group(4)), said.group(3), column)
                        : column,
                "true"));
    RowHashes.register(spark);
  }

  TableName named(String table) {
    return new TableName(database, table);
  }

  /** Gives the values as Hive's driver prints them. */
  List<List<String>> run(String statement) {
    if (statement.equals("SHOW TABLES")) {
      return Stream.concat(
              store.tables.keySet().stream().map(TableName::table), stagedFiles.keySet().stream())
          .map(List::of)
          .toList();
    }
    for (Map.Entry<Pattern, Consumer<MatchResult>> kind : kinds.entrySet()) {
      Matcher said = kind.getKey().matcher(statement.strip());
      if (said.matches()) {
        kind.getValue().accept(said);
        return List.of();
      }
    }
    return query(statement).collectAsList().stream().map(SparkRows::textsOf).toList();
  }

  Dataset<Row> query(String query) {
    stagedFiles.values().forEach(Runnable::run);
    store.tables.values().stream()
        .filter(
            table -> query.contains("__") || !SideTableNames.isSideTable(table.schema.properties()))
        .forEach(this::show);
    return spark.sql(query);
  }

  private void on(String pattern, Consumer<MatchResult> work) {
    kinds.put(Pattern.compile(pattern, Pattern.DOTALL), work);
  }

  private MemoryTable table(MatchResult said) {
    return store.tables.get(named(said.group(1)));
  }

  private static List<Column> columns(String definitions) {
    return MemoryTable.columnsOf(List.of(StructType.fromDDL(definitions).fields()));
  }

  private static String holds(String condition) {
    return condition == null ? "true" : "coalesce(" + condition + ", false)";
  }

  private void create(TableName name, String definitions) {
    store.create(name, columns(DEFAULT.matcher(definitions).replaceAll("$1")), Map.of());
    DEFAULT
        .matcher(definitions)
        .results()
        .forEach(column -> store.tables.get(name).defaults.put(column.group(2), column.group(3)));
  }

  private void rewrite(MatchResult said, UnaryOperator<String> valueOf, String stays) {
    MemoryTable table = table(said);
    List<String> values = table.schema.columns().stream().map(Column::name).map(valueOf).toList();
    write(
        table,
        List.copyOf(table.rows.keySet()),
        "SELECT %s FROM %s WHERE %s".formatted(String.join(", ", values), said.group(1), stays));
  }

  private void show(MemoryTable table) {
    StructType columns = SparkTypes.valuesOf(table.schema.columns());
    Frames.of(
            spark,
            new MemoryScan(table, table.version)
                .read(columns, rows -> Iterators.map(rows, RowCursor::row)),
            columns)
        .createOrReplaceTempView(table.schema.name().table());
  }

  private void write(MemoryTable table, List<Long> deleted, String query) {
    List<String> names = new ArrayList<>();
    List<String> casts = new ArrayList<>();
    List<ValueType> types = new ArrayList<>();
    for (Column column : table.schema.columns()) {
      DataType type = SparkTypes.valueTypeOf(column);
      casts.add("CAST(c%d AS %s)".formatted(names.size(), type.sql()));
      names.add("c" + names.size());
      types.add(ValueType.of(column, type, ZoneOffset.UTC));
    }
    List<InternalRow> rows =
        Frames.rowsOf(
                query(query)
                    .toDF(names.toArray(String[]::new))
                    .selectExpr(casts.toArray(String[]::new)))
            .map(InternalRow::copy)
            .collect();
    table.write(deleted, rows.stream().map(row -> MemoryTable.cellsOf(row, types)).toList());
  }
}
