package org.hivemerge.memory;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.sql.SparkSession;
import org.hivemerge.core.options.Option;
import org.hivemerge.it.Engine;
import org.hivemerge.it.HiveTest;
import org.hivemerge.it.Standalone;
import org.hivemerge.spark.jobs.OwnArguments;
import org.hivemerge.spark.jobs.Request;
import org.hivemerge.spark.jobs.Source;
import org.hivemerge.spark.jobs.SparkJob;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Runs a test's jobs in a Spark inside this JVM, on a {@link MemoryStore} of their own. */
final class MemoryEngine implements Standalone {

  private static final SparkSession SPARK =
      SparkSession.builder()
          .master("local[2]")
          .config("spark.driver.host", "127.0.0.1")
          .config("spark.ui.enabled", "false")
          .config("spark.sql.shuffle.partitions", "2")
          .config("spark.sql.adaptive.enabled", "false")
          .config("spark.sql.codegen.wholeStage", "false")
          .config("spark.sql.codegen.factoryMode", "NO_CODEGEN")
          .config("spark.sql.timestampType", "TIMESTAMP_NTZ")
          .getOrCreate();

  final MemoryStore store = new MemoryStore();
  final Statements statements;
  private final SparkSession spark = SPARK.newSession();
  private final Path folder;

  MemoryEngine(String database, Path folder) {
    this.folder = folder;
    statements = new Statements(spark, store, database);
    SparkSession.setActiveSession(spark);
  }

  /** Each test gets an engine of its own. */
  static final class ForEachTest extends WithoutHive {
    @Override
    public void beforeEach(ExtensionContext context) throws IOException {
      HiveTest test = (HiveTest) context.getRequiredTestInstance();
      test.engine =
          new MemoryEngine(
              test.database, Files.createTempDirectory(Path.of("target").toAbsolutePath(), "test"));
    }
  }

  @Override
  public Said run(String script, Map<String, String> options) throws SQLException {
    Map<String, String> variables = new HashMap<>();
    options.forEach((name, value) -> variables.put(Option.PREFIX + name, value));
    String before = Objects.toString(variables.remove(Option.PREFIX + "before"), "");
    SparkJob job = SparkJob.valueOf(Engine.jobOf(script).toUpperCase(Locale.ROOT));
    Source source =
        job.takesBatch() || (job.takesKeys() && !options.getOrDefault("source", "").isEmpty())
            ? Source.of(statements.query("SELECT * FROM " + options.getOrDefault("source", "src")))
            : Source.none(spark);
    Request request =
        new Request(
            spark,
            store,
            statements.named(options.get("target")),
            variables,
            new OwnArguments(Map.of("before", before)),
            source,
            null,
            null);
    return Warnings.around(() -> job.run(request).rows());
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
    return Map.copyOf(store.tables.get(statements.named(table)).rows);
  }
}
