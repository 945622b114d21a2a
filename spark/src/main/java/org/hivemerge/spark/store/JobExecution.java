package org.hivemerge.spark.store;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.CommandResult;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.connector.ExternalCommandRunner;
import org.apache.spark.sql.execution.CommandExecutionMode;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.SparkPlanInfo;
import org.apache.spark.sql.execution.command.ExternalCommandExecutor;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetricInfo;
import org.apache.spark.sql.execution.metric.SQLMetrics$;
import org.apache.spark.sql.execution.ui.SparkListenerSQLAdaptiveExecutionUpdate;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.CallSite;
import scala.collection.immutable.Map$;

/** A job as one of Spark's SQL executions, which the UI shows with its stages and its metrics. */
public final class JobExecution {
  /** The local property by which the executions within a job's find it. */
  public static final String ID_KEY = "hive_merge.execution.id";

  private final SparkSession spark;
  private final String title;
  private final QueryExecution execution;

  public JobExecution(SparkSession spark, String title) {
    this.spark = spark;
    this.title = title;
    execution =
        spark
            .sessionState()
            .executePlan(
                nodeOf((command, options) -> new String[0], title), CommandExecutionMode.SKIP());
  }

  /** A node of a plan that carries an object of ours. Java cannot extend any of Spark's nodes. */
  public static LogicalPlan nodeOf(ExternalCommandRunner carried, String title) {
    return new ExternalCommandExecutor(carried, title, Map$.MODULE$.empty());
  }

  /** Gives the stages of some work a name, in place of the line of code that makes them. */
  public static <T> T named(String name, Supplier<T> work) {
    return withProperty(CallSite.SHORT_FORM(), name, work);
  }

  /**
   * Takes the job, and the way from its result to its metrics. One that counts bytes ends in that
   * word.
   */
  public <T> T execute(Supplier<T> job, Function<T, Map<String, Long>> metrics) {
    return named(
        title,
        () ->
            SQLExecution.withNewExecutionId(
                execution,
                scala.Option.apply(title),
                () -> {
                  String id =
                      spark.sparkContext().getLocalProperty(SQLExecution.EXECUTION_ID_KEY());
                  T result = withProperty(ID_KEY, id, job);
                  show(id, metrics.apply(result));
                  return result;
                }));
  }

  /**
   * The plan of a command that has run, which no action and no client of Spark Connect runs again.
   */
  public LogicalPlan finishedWith(List<Row> rows, StructType schema) {
    QueryExecution local = spark.createDataFrame(rows, schema).queryExecution();
    // The shell spark-sql prints the rows of the physical plan.
    return Reflection.construct(
        CommandResult.class,
        Reflection.call(local.analyzed(), "output"),
        execution.analyzed(),
        local.executedPlan(),
        Reflection.call(local.analyzed(), "data"));
  }

  /** Replaces the plan in the UI, as adaptive execution does, by one node that has the metrics. */
  private void show(String id, Map<String, Long> values) {
    SparkContext context = spark.sparkContext();
    List<SQLMetric> metrics = new ArrayList<>();
    List<SQLMetricInfo> described = new ArrayList<>();
    values.forEach(
        (name, value) -> {
          String words = name.replace('_', ' ');
          SQLMetric metric =
              name.endsWith("bytes")
                  ? SQLMetrics$.MODULE$.createSizeMetric(context, words, 0)
                  : SQLMetrics$.MODULE$.createMetric(context, words);
          metric.set(value.longValue());
          metrics.add(metric);
          described.add(new SQLMetricInfo(words, metric.id(), metric.metricType()));
        });
    SparkPlanInfo node =
        Reflection.construct(
            SparkPlanInfo.class,
            title,
            title,
            Reflection.seqOf(Collections.emptyList()),
            Map$.MODULE$.empty(),
            Reflection.seqOf(described));
    context
        .listenerBus()
        .post(new SparkListenerSQLAdaptiveExecutionUpdate(Long.parseLong(id), title, node));
    Reflection.call(
        SQLMetrics$.MODULE$, "postDriverMetricUpdates", context, id, Reflection.seqOf(metrics));
  }

  private static <T> T withProperty(String name, String value, Supplier<T> work) {
    SparkContext context = SparkSession.active().sparkContext();
    String outer = context.getLocalProperty(name);
    context.setLocalProperty(name, value);
    try {
      return work.get();
    } finally {
      context.setLocalProperty(name, outer);
    }
  }
}
