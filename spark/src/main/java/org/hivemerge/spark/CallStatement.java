package org.hivemerge.spark;

import java.math.BigDecimal;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.Parameter;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedArgumentExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.connector.ExternalCommandRunner;
import org.apache.spark.sql.execution.command.ExternalCommandExecutor;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.options.Spelling;
import org.hivemerge.spark.jobs.SparkJob;
import org.hivemerge.spark.store.Frames;
import org.hivemerge.spark.store.JobExecution;
import org.hivemerge.spark.store.Reflection;

/**
 * {@code CALL hive_merge.job(...)} in a plan: a projection of its arguments, so that Spark fills in
 * the parameter markers, over a node that no SQL can spell.
 */
final class CallStatement implements ExternalCommandRunner {
  static final String NAMESPACE = "hive_merge";
  private static final String VALUES =
      "a text in quotes, a number, a boolean, a date or a parameter marker";

  private final SparkJob job;

  private CallStatement(SparkJob job) {
    this.job = job;
  }

  static LogicalPlan plan(String name, List<Expression> arguments) {
    Map<String, SparkJob> jobs = new LinkedHashMap<>();
    Arrays.stream(SparkJob.values()).forEach(job -> jobs.put(job.label(), job));
    SparkJob job = jobs.get(name.toLowerCase(Locale.ROOT));
    if (job == null) {
      throw refuse(
          NAMESPACE
              + " has no job "
              + Messages.quote(name)
              + ". The nearest one is "
              + Spelling.nearest(name, jobs.keySet())
              + ".");
    }
    List<Alias> named = new ArrayList<>();
    arguments.forEach(argument -> named.add(named(argument, named.size() + 1)));
    return Reflection.construct(
        Project.class,
        Reflection.seqOf(named),
        JobExecution.nodeOf(new CallStatement(job), job.label()));
  }

  /** Runs the job if the plan is such a statement. The result's columns are known only then. */
  static LogicalPlan runIfCall(SparkSession spark, LogicalPlan plan) {
    LogicalPlan node = plan instanceof Project ? ((Project) plan).child() : plan;
    if (!(node instanceof ExternalCommandExecutor
        && ((ExternalCommandExecutor) node).runner() instanceof CallStatement)) {
      return plan;
    }
    List<Map.Entry<String, String>> arguments = new ArrayList<>();
    for (Expression argument : expressionsOf(plan)) {
      String name = ((Alias) argument).name();
      arguments.add(
          new AbstractMap.SimpleImmutableEntry<>(name, textOf(name, ((Alias) argument).child())));
    }
    return JobCall.of(
            spark, ((CallStatement) ((ExternalCommandExecutor) node).runner()).job, arguments)
        .runAsStatement();
  }

  static List<Expression> expressionsOf(LogicalPlan node) {
    List<Expression> all = new ArrayList<>();
    node.mapExpressions(
        expression -> {
          all.add(expression);
          return expression;
        });
    return all;
  }

  static Refusal refuse(String detail) {
    return Refusal.of(ErrorCode.MERGE_BAD_OPTION, detail);
  }

  @Override
  public String[] executeCommand(String command, CaseInsensitiveStringMap options) {
    throw new IllegalStateException("A call runs when it is analyzed");
  }

  private static Alias named(Expression argument, int place) {
    if (!(argument instanceof NamedArgumentExpression)) {
      throw refuse("Argument " + place + " has no name. Write each as in key => 'id'.");
    }
    String name = ((NamedArgumentExpression) argument).key();
    Expression value = ((NamedArgumentExpression) argument).value();
    if (!(value instanceof Parameter) && !(value.resolved() && value.foldable())) {
      throw refuse(name + " must be " + VALUES + ".");
    }
    return Frames.alias(value, name);
  }

  /** It is empty for NULL, which counts as not set. */
  private static String textOf(String name, Expression value) {
    if (value instanceof Parameter) {
      throw refuse(name + " is a parameter marker that has no value.");
    }
    if (!value.resolved()
        || !value.foldable()
        || !(value.dataType() instanceof NumericType
            || value
                .dataType()
                .typeName()
                .matches("string.*|boolean|date|timestamp(_ntz)?|void"))) {
      throw refuse(name + " must be " + VALUES + ".");
    }
    String text =
        Objects.toString(
            new Cast(
                    value,
                    DataTypes.StringType,
                    scala.Option.apply(SQLConf.get().sessionLocalTimeZone()))
                .eval(null),
            "");
    return value.dataType() instanceof NumericType && text.contains("E")
        ? new BigDecimal(text).toPlainString()
        : text;
  }
}
