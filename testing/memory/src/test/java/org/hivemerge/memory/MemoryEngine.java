package org.hivemerge.memory;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.Appender;
import org.apache.logging.log4j.core.LogEvent;
import org.apache.logging.log4j.core.Logger;
import org.apache.logging.log4j.core.appender.AbstractAppender;
import org.apache.logging.log4j.core.config.Property;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.jobs.CheckJob;
import org.hivemerge.core.jobs.EraseJob;
import org.hivemerge.core.jobs.Job;
import org.hivemerge.core.jobs.MergeJob;
import org.hivemerge.core.jobs.Pipeline;
import org.hivemerge.core.jobs.ReadmitJob;
import org.hivemerge.core.jobs.RehashJob;
import org.hivemerge.core.jobs.RollbackJob;
import org.hivemerge.core.jobs.Session;
import org.hivemerge.core.options.Option;
import org.hivemerge.it.HiveTest;
import org.hivemerge.it.OnHivesTables;
import org.hivemerge.it.OnlyInHive;
import org.hivemerge.it.Standalone;
import org.hivemerge.spark.jobs.JobRunner;
import org.hivemerge.spark.jobs.Request;
import org.hivemerge.spark.jobs.Source;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Runs a test's jobs in a Spark inside this JVM, on a {@link MemoryStore} of their own. */
final class MemoryEngine implements Standalone {
  private static final Map<String, BiFunction<Session, Pipeline, Job>> JOBS =
      Map.of(
          "merge.hql", MergeJob::new,
          "erase.hql", EraseJob::new,
          "readmit.hql", ReadmitJob::new,
          "rollback.hql", RollbackJob::new,
          "rehash.hql", RehashJob::new,
          "check.hql", CheckJob::new);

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

  /** Tests run side by side, and a job logs on its test's thread. */
  private static final ThreadLocal<List<String>> WARNINGS = ThreadLocal.withInitial(ArrayList::new);

  static {
    Appender appender =
        new AbstractAppender("warnings", null, null, false, Property.EMPTY_ARRAY) {
          @Override
          public void append(LogEvent event) {
            WARNINGS.get().add(event.getMessage().getFormattedMessage());
          }
        };
    appender.start();
    ((Logger) LogManager.getLogger("org.hivemerge")).addAppender(appender);
  }

  final MemoryStore store = new MemoryStore();
  final Statements statements;
  private final SparkSession spark = SPARK.newSession();
  private final Path folder;

  MemoryEngine(String database, Path folder) {
    this.folder = folder;
    statements = new Statements(spark, store, database);
    SparkSession.setActiveSession(spark);
  }

  /** Each test gets an engine of its own. Those that need Hive are left out. */
  static final class ForEachTest implements ExecutionCondition, BeforeEachCallback {
    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
      boolean needsHive =
          context.getElement().stream()
              .anyMatch(
                  test ->
                      test.isAnnotationPresent(OnlyInHive.class)
                          || test.isAnnotationPresent(OnHivesTables.class));
      return needsHive
          ? ConditionEvaluationResult.disabled("It needs Hive")
          : ConditionEvaluationResult.enabled("Any store will do");
    }

    @Override
    public void beforeEach(ExtensionContext context) throws IOException {
      HiveTest test = (HiveTest) context.getRequiredTestInstance();
      test.engine =
          new MemoryEngine(
              test.database, Files.createTempDirectory(Path.of("target").toAbsolutePath(), "test"));
    }
  }

  @Override
  public boolean standsInFor(String script) {
    return JOBS.containsKey(script);
  }

  @Override
  public List<String> run(String script, Map<String, String> options) throws SQLException {
    Map<String, String> variables = new HashMap<>();
    options.forEach((name, value) -> variables.put(Option.PREFIX + name, value));
    Dataset<Row> source =
        script.matches("(merge|erase|readmit).hql")
            ? statements.query("SELECT * FROM " + options.getOrDefault("source", "src"))
            : spark.emptyDataFrame();
    Request request =
        new Request(
            spark,
            store,
            statements.named(options.get("target")),
            variables,
            Source.of(source),
            null);
    WARNINGS.get().clear();
    try {
      List<Row> rows = new JobRunner(request, JOBS.get(script)).run().rows();
      // A script prints neither whether it was skipped nor its write's number.
      Stream<String> counts =
          rows.stream()
              .map(row -> String.join("|", Statements.textsOf(row).subList(0, row.length() - 2)));
      return Stream.concat(WARNINGS.get().stream(), counts).toList();
    } catch (Refusal refusal) {
      throw new SQLException(refusal.getMessage(), refusal);
    }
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
    return store.writes(statements.named(table)).latestVersion();
  }
}
