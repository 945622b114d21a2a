package org.hivemerge.spark;

import java.util.function.UnaryOperator;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.SparkSqlParser;
import org.hivemerge.spark.store.Reflection;
import scala.collection.mutable.Buffer;

/** Has a session run {@code CALL hive_merge.job(...)}, whichever other extensions it has. */
final class CallExtension {

  private CallExtension() {}

  static void inject(SparkSessionExtensions extensions) {
    extensions.injectResolutionRule(spark -> rule(plan -> CallStatement.runIfCall(spark, plan)));
    injectInnermostParser(extensions);
  }

  /** Ours takes the place of Spark's own, because Iceberg needs its parser to be the outermost. */
  @SuppressWarnings("unchecked")
  private static void injectInnermostParser(SparkSessionExtensions extensions) {
    extensions.injectParser(
        (spark, stock) -> stock.getClass() == SparkSqlParser.class ? newParser() : stock);
    Buffer<Object> builders = (Buffer<Object>) Reflection.field(extensions, "parserBuilders");
    Object ours = builders.apply(builders.length() - 1);
    for (int i = builders.length() - 1; i > 0; i--) {
      builders.update(i, builders.apply(i - 1));
    }
    builders.update(0, ours);
  }

  private static SparkSqlParser newParser() {
    return org.apache.spark.package$.MODULE$.SPARK_VERSION().startsWith("3")
        ? new Spark3Parser()
        : new Spark4Parser();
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
