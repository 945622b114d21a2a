package org.hivemerge.spark;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAlias;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFunction;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.OneRowRelation;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.execution.SparkSqlParser;

/**
 * Gives Spark 3.5 the statement CALL, for our jobs alone. Spark's own parser reads the arguments.
 */
final class Spark3Parser extends SparkSqlParser {
  private static final String GAP = "(?:\\s++|--[^\\n]*+|/\\*.*?\\*/)";
  private static final Pattern CALL =
      Pattern.compile(
          String.format(
              "(?is)%s*+CALL%1$s++`?%s`?%1$s*+\\.%1$s*+`?(\\w++)`?(.*)",
              GAP, CallStatement.NAMESPACE));

  @Override
  public LogicalPlan parsePlan(String statement) {
    Matcher call = CALL.matcher(statement);
    return call.matches()
        ? CallStatement.plan(call.group(1), argumentsIn(call.group(2)))
        : super.parsePlan(statement);
  }

  private List<Expression> argumentsIn(String list) {
    String fault = "they must stand in parentheses, and nothing may follow.";
    try {
      LogicalPlan plan = super.parsePlan("SELECT job" + list);
      List<Expression> selected = CallStatement.expressionsOf(plan);
      Expression call =
          plan instanceof Project
                  && ((Project) plan).child() instanceof OneRowRelation
                  && selected.size() == 1
                  && selected.get(0) instanceof UnresolvedAlias
              ? ((UnresolvedAlias) selected.get(0)).child()
              : null;
      if (call instanceof UnresolvedFunction) {
        List<Expression> arguments = new ArrayList<>();
        call.mapChildren(
            argument -> {
              arguments.add(argument);
              return argument;
            });
        return arguments;
      }
    } catch (Exception e) {
      if (!(e instanceof ParseException)) {
        throw e;
      }
      fault = String.valueOf(e.getMessage()).trim().split("\\(line \\d+, pos \\d+\\)|\n", 2)[0];
    }
    throw CallStatement.refuse(
        "The call's arguments must be like (target => 'acid.dw.customer', key => 'id'): " + fault);
  }
}
