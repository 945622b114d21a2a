package org.hivemerge.spark.acid.plans;

import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.analysis.RewriteMergeIntoTable$;
import org.apache.spark.sql.catalyst.analysis.RewriteUpdateTable$;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.InSubquery;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.logical.Expand;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.MergeIntoTable;
import org.apache.spark.sql.catalyst.plans.logical.MergeRows;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.UpdateTable;
import org.apache.spark.sql.catalyst.plans.logical.V2WriteCommand;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.hivemerge.spark.store.Frames;
import org.hivemerge.spark.store.Reflection;
import scala.collection.immutable.$colon$colon;

/** Helps Spark's analyzer with an UPDATE or a MERGE of a transactional table. */
public final class RowChangeRule extends Rule<LogicalPlan> {
  public RowChangeRule() {}

  @Override
  public LogicalPlan apply(LogicalPlan statement) {
    LogicalPlan plan = rewritten(statement);
    if (!(plan instanceof V2WriteCommand)) {
      return plan;
    }
    V2WriteCommand write = (V2WriteCommand) plan;
    LogicalPlan rows = write.query();
    return (rows instanceof Expand || rows instanceof MergeRows)
            && rows.resolved()
            && isOurs((LogicalPlan) write.table())
        ? (LogicalPlan) write.withNewQuery(withSubqueriesBelow(rows))
        : plan;
  }

  /** Spark 3.5 would do this only after the last rule of any extension. */
  private static LogicalPlan rewritten(LogicalPlan plan) {
    return changesOurs(plan)
        ? RewriteUpdateTable$.MODULE$.apply(RewriteMergeIntoTable$.MODULE$.apply(plan))
        : plan;
  }

  static boolean changesOurs(LogicalPlan plan) {
    return plan instanceof UpdateTable
        ? isOurs(((UpdateTable) plan).table())
        : plan instanceof MergeIntoTable && isOurs(((MergeIntoTable) plan).targetTable());
  }

  private static boolean isOurs(LogicalPlan target) {
    return !PlannedTable.in(target).isEmpty();
  }

  /** The step that turns a change into a delete and an insert cannot hold a correlated subquery. */
  private static LogicalPlan withSubqueriesBelow(LogicalPlan rows) {
    List<Alias> answers = new ArrayList<>();
    LogicalPlan plain = rows.mapExpressions(value -> replaceSubqueries(value, answers));
    return answers.isEmpty() ? rows : plain.mapChildren(child -> adding(answers, child));
  }

  private static Expression replaceSubqueries(Expression value, List<Alias> answers) {
    Expression subquery = value instanceof InSubquery ? ((InSubquery) value).query() : value;
    if (!(subquery instanceof SubqueryExpression
        && ((SubqueryExpression) subquery).isCorrelated())) {
      return value.mapChildren(part -> replaceSubqueries(part, answers));
    }
    Alias answer = Frames.alias(value, "answer");
    answers.add(answer);
    return answer.toAttribute();
  }

  @SuppressWarnings("unchecked")
  private static LogicalPlan adding(List<Alias> answers, LogicalPlan child) {
    scala.collection.immutable.List<Object> columns =
        ((scala.collection.Iterable<Object>) Reflection.call(child, "output")).toList();
    for (Alias answer : answers) {
      columns = new $colon$colon<>(answer, columns);
    }
    return Reflection.construct(Project.class, columns, child);
  }
}
