package org.hivemerge.it.lake;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.hivemerge.it.Engine;
import org.hivemerge.it.HiveTest;
import org.hivemerge.it.Standalone;
import org.hivemerge.memory.RowHashes;
import org.hivemerge.memory.Warnings;
import org.hivemerge.memory.WithoutHive;
import org.hivemerge.spark.MergeTable;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Runs a test's jobs on tables of one {@link Format} in a database of their own. */
final class LakeEngine implements Standalone {
  private static final Path HOME = newFolder(Path.of("target").toAbsolutePath());

  /** The last two settings only fit the number of tasks to tiny tables. */
  private static final SparkSession SPARK =
      SparkSession.builder()
          .master("local[2]")
          .config("spark.driver.host", "127.0.0.1")
          .config("spark.ui.enabled", "false")
          .config("spark.sql.warehouse.dir", HOME.resolve("delta").toString())
          .config(
              "spark.sql.extensions",
              "org.hivemerge.spark.HiveMergeExtensions,io.delta.sql.DeltaSparkSessionExtension,"
                  + "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions")
          .config(
              "spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog")
          .config("spark.hadoop.fs.file.impl", WatchedDisk.class.getName())
          .config("spark.sql.shuffle.partitions", "2")
          .config("spark.databricks.delta.snapshotPartitions", "1")
          .getOrCreate();

  /** The Python package hands its rows over under such a name. */
  private static final String ROWS = "hive_merge_rows_" + "0".repeat(32);

  final SparkSession spark = SPARK.newSession();
  final Format format;
  final String database;
  final HiveStatements statements;

  private final Path folder = newFolder(HOME);

  LakeEngine(Format format, String database) {
    this.format = format;
    this.database = database;
    SparkSession.setActiveSession(spark);
    spark.conf().set("spark.sql.timestampType", "TIMESTAMP_NTZ");
    addIcebergCatalog("ice");
    spark.sql("CREATE DATABASE " + format.catalog() + "." + database);
    spark.sql("USE " + format.catalog() + "." + database);
    RowHashes.register(spark);
    statements = new HiveStatements(spark, format);
  }

  /** All of a test's Iceberg catalogs have the same tables. */
  void addIcebergCatalog(String name) {
    String prefix = "spark.sql.catalog." + name;
    spark.conf().set(prefix, "org.apache.iceberg.spark.SparkCatalog");
    spark.conf().set(prefix + ".catalog-impl", OneCatalog.class.getName());
    spark.conf().set(prefix + ".jdbc.schema-version", "V1");
    spark.conf().set(prefix + ".uri", "jdbc:sqlite:" + folder.resolve("catalog.db"));
    spark.conf().set(prefix + ".warehouse", folder.resolve("iceberg").toString());
  }

  @Override
  public Said run(String script, Map<String, String> options) throws SQLException {
    Map<String, Object> arguments = new LinkedHashMap<>(options);
    String job = Engine.jobOf(script);
    if (job.equals("merge")) {
      return Warnings.around(() -> List.of(merge(options)));
    }
    if (!options.getOrDefault("source", "").isEmpty() && job.matches("diff|erase.*|readmit")) {
      statements.query("SELECT * FROM " + options.get("source")).createOrReplaceTempView(ROWS);
      arguments.put("source", ROWS);
    }
    String named =
        arguments.keySet().stream()
            .map(name -> "`" + name + "` => :" + name.replace('.', '_'))
            .collect(Collectors.joining(", "));
    Map<String, Object> markers = new HashMap<>();
    arguments.forEach((name, value) -> markers.put(name.replace('.', '_'), value));
    return Warnings.around(
        () -> spark.sql("CALL hive_merge." + job + "(" + named + ")", markers).collectAsList());
  }

  private Row merge(Map<String, String> options) {
    MergeTable table = new MergeTable(spark, options.get("target"));
    for (Map.Entry<String, String> option : options.entrySet()) {
      table = table.option(option.getKey(), option.getValue());
    }
    Dataset<Row> batch = statements.query("SELECT * FROM " + options.getOrDefault("source", "src"));
    return RowFactory.create(table.merge(batch).asMap().values().toArray());
  }

  @Override
  public List<List<String>> query(String statement) {
    return statements.run(statement);
  }

  @Override
  public Path folder() {
    return folder;
  }

  @Override
  public Object versionOf(String table) {
    return filesOf(table);
  }

  /** Those that hold rows or their positions. */
  List<Path> filesOf(String table) {
    try (Stream<Path> files = Files.walk(locationOf(table))) {
      return files
          .filter(file -> file.toString().matches(".*\\.(parquet|orc|puffin|bin)"))
          .filter(file -> !file.toString().contains("_delta_log"))
          .sorted()
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Path locationOf(String table) {
    return format.isDelta()
        ? HOME.resolve("delta/" + database + ".db/" + table)
        : folder.resolve("iceberg/" + database + "/" + table);
  }

  private static Path newFolder(Path parent) {
    try {
      return Files.createTempDirectory(parent, "test");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Iceberg's JDBC catalog would keep the tables of each of Spark's names for it apart. */
  public static final class OneCatalog extends JdbcCatalog {
    @Override
    public void initialize(String name, Map<String, String> properties) {
      super.initialize("ice", properties);
    }
  }

  /** The tests take turns at the formats. The property lake.turn moves each to another one. */
  private abstract static class InTurn extends WithoutHive {
    abstract boolean isDelta();

    @Override
    public void beforeEach(ExtensionContext context) {
      List<Format> formats =
          Stream.of(Format.values()).filter(format -> format.isDelta() == isDelta()).toList();
      int turn = context.getUniqueId().hashCode() + Integer.getInteger("lake.turn", 0);
      HiveTest test = (HiveTest) context.getRequiredTestInstance();
      test.engine = new LakeEngine(formats.get(Math.floorMod(turn, formats.size())), test.database);
    }
  }

  static final class OnIceberg extends InTurn {
    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
      return context.getUniqueId().contains("readsAViewOnlyOnce")
          ? ConditionEvaluationResult.disabled("It needs a VARCHAR, which Iceberg lacks")
          : super.evaluateExecutionCondition(context);
    }

    @Override
    boolean isDelta() {
      return false;
    }
  }

  static final class OnDelta extends InTurn {
    @Override
    boolean isDelta() {
      return true;
    }
  }
}
