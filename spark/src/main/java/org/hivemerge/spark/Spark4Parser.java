package org.hivemerge.spark;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.antlr.v4.runtime.tree.ParseTree;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.SparkSqlAstBuilder;
import org.apache.spark.sql.execution.SparkSqlParser;
import org.apache.spark.sql.execution.command.ExplainCommand;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.spark.store.Reflection;
import org.jspecify.annotations.Nullable;

/**
 * Takes over the calls of our jobs, which Spark 4 parses itself. A rule would come too late: with
 * Hive support, none of an extension's runs before Spark looks for a catalog that has the
 * procedure.
 */
final class Spark4Parser extends SparkSqlParser {
  private static final String CALL = "org.apache.spark.sql.catalyst.plans.logical.Call";

  private final SparkSqlAstBuilder builder =
      new SparkSqlAstBuilder() {
        @Override
        public Object visit(ParseTree tree) {
          return takeOver(super.visit(tree));
        }
      };

  @Override
  public SparkSqlAstBuilder astBuilder() {
    return builder;
  }

  private static Object takeOver(Object parsed) {
    if (parsed instanceof ExplainCommand
        && jobOf(((ExplainCommand) parsed).logicalPlan()).isPresent()) {
      throw Refusal.of(
          ErrorCode.MERGE_UNSUPPORTED,
          "A job has no plan to explain. Give it dry_run => true instead.");
    }
    Optional<String> job = jobOf(parsed);
    return job.isPresent()
        ? CallStatement.plan(job.get(), CallStatement.expressionsOf((LogicalPlan) parsed))
        : parsed;
  }

  private static Optional<String> jobOf(@Nullable Object parsed) {
    LogicalPlan procedure =
        parsed != null && parsed.getClass().getName().equals(CALL)
            ? (LogicalPlan) Reflection.call(parsed, "procedure")
            : null;
    List<String> name = new ArrayList<>();
    // A name that comes from IDENTIFIER(...) has no parts yet.
    if (procedure != null && procedure.nodeName().equals("UnresolvedProcedure")) {
      ((scala.collection.Iterable<?>) Reflection.call(procedure, "nameParts"))
          .iterator()
          .foreach(part -> name.add(String.valueOf(part)));
    }
    return name.size() == 2 && name.get(0).equalsIgnoreCase(CallStatement.NAMESPACE)
        ? Optional.of(name.get(1))
        : Optional.empty();
  }
}
