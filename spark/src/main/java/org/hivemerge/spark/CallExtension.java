package org.hivemerge.spark;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.analysis.ParameterizedQuery;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.SparkSqlParser;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.spark.store.Reflection;
import scala.Function1;
import scala.collection.mutable.Buffer;

/** Has a session run {@code CALL hive_merge.job(...)}, whichever other extensions it has. */
final class CallExtension {
  private static final String CALL_OF_SPARK_4 = "org.apache.spark.sql.catalyst.plans.logical.Call";

  private CallExtension() {}

  static void inject(SparkSessionExtensions extensions) {
    extensions.injectResolutionRule(spark -> rule(plan -> CallStatement.runIfCall(spark, plan)));
    if (org.apache.spark.package$.MODULE$.SPARK_VERSION().startsWith("3")) {
      injectInnermostParser(extensions);
    } else {
      // It runs before Spark looks for a catalog that has the procedure.
      Function1<SparkSession, Rule<LogicalPlan>> builder = spark -> rule(CallExtension::takeOver);
      Reflection.call(extensions, "injectHintResolutionRule", builder);
    }
  }

  /** Ours takes the place of Spark's own, because Iceberg needs its parser to be the outermost. */
  @SuppressWarnings("unchecked")
  private static void injectInnermostParser(SparkSessionExtensions extensions) {
    extensions.injectParser(
        (spark, stock) -> stock.getClass() == SparkSqlParser.class ? new CallParser() : stock);
    Buffer<Object> builders = (Buffer<Object>) Reflection.field(extensions, "parserBuilders");
    Object ours = builders.apply(builders.length() - 1);
    for (int i = builders.length() - 1; i > 0; i--) {
      builders.update(i, builders.apply(i - 1));
    }
    builders.update(0, ours);
  }

  /** Spark 4 parses CALL itself. */
  private static LogicalPlan takeOver(LogicalPlan plan) {
    if (plan instanceof ParameterizedQuery) {
      return plan.mapChildren(CallExtension::takeOver);
    }
    LogicalPlan procedure =
        plan.getClass().getName().equals(CALL_OF_SPARK_4)
            ? (LogicalPlan) Reflection.call(plan, "procedure")
            : null;
    if (procedure == null || procedure.resolved()) {
      return plan;
    }
    List<String> name = new ArrayList<>();
    ((scala.collection.Iterable<?>) Reflection.call(procedure, "nameParts"))
        .iterator()
        .foreach(part -> name.add(String.valueOf(part)));
    if (name.size() != 2 || !name.get(0).equalsIgnoreCase(CallStatement.NAMESPACE)) {
      return plan;
    }
    if (!(Boolean) Reflection.call(plan, "execute")) {
      throw Refusal.of(
          ErrorCode.MERGE_UNSUPPORTED,
          "A job has no plan to explain. Give it dry_run => true instead.");
    }
    return CallStatement.plan(name.get(1), CallStatement.expressionsOf(plan));
  }

  static Rule<LogicalPlan> rule(UnaryOperator<LogicalPlan> change) {
    return new Rule<LogicalPlan>() {
      @Override
      public LogicalPlan apply(LogicalPlan plan) {
        return change.apply(plan);
      }
    };
  }
}
