package org.hivemerge.spark.store;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression$;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.options.Option;
import scala.collection.immutable.Nil$;
import scala.runtime.BoxedUnit;

/** The few steps between DataFrames and their rows, in ways that Spark 3.5 and 4 share. */
public final class Frames {
  private Frames() {}

  public static JavaSparkContext context() {
    return JavaSparkContext.fromSparkContext(SparkSession.active().sparkContext());
  }

  /** A row holds only until the next one is read. */
  public static JavaRDD<InternalRow> rowsOf(Dataset<Row> frame) {
    return frame.queryExecution().toRdd().toJavaRDD();
  }

  /** Gives each row its own bytes. A task needs one for itself. */
  public static Function<InternalRow, byte[]> packer(StructType columns) {
    UnsafeProjection unsafe = UnsafeProjection.create(columns);
    return row ->
        (row instanceof UnsafeRow ? (UnsafeRow) row : unsafe.apply(row)).copy().getBytes();
  }

  /** Takes the bytes of unsafe rows. A row holds only until the next one is read. */
  public static Iterator<InternalRow> unpacked(Iterator<byte[]> rows, StructType columns) {
    UnsafeRow row = new UnsafeRow(columns.length());
    return Iterators.map(
        rows,
        bytes -> {
          row.pointTo(bytes, bytes.length);
          return row;
        });
  }

  /** Spark 4 has moved the method to a subclass. */
  @SuppressWarnings("unchecked")
  public static Dataset<Row> of(SparkSession spark, JavaRDD<InternalRow> rows, StructType schema) {
    return (Dataset<Row>)
        Reflection.call(spark, "internalCreateDataFrame", rows.rdd(), schema, false);
  }

  /** Those of a plan and of its subqueries. */
  public static List<LogicalPlan> nodesOf(LogicalPlan plan) {
    List<LogicalPlan> found = new ArrayList<>();
    plan.foreach(
        node -> {
          found.add(node);
          // The one walk over a node's expressions that both releases share.
          node.mapExpressions(
              expression -> {
                expression.foreach(
                    part -> {
                      if (part instanceof SubqueryExpression) {
                        found.addAll(nodesOf(((SubqueryExpression) part).plan()));
                      }
                      return BoxedUnit.UNIT;
                    });
                return expression;
              });
          return BoxedUnit.UNIT;
        });
    return found;
  }

  public static StructType joined(StructType first, StructType second) {
    return new StructType(
        Stream.of(first.fields(), second.fields())
            .flatMap(Arrays::stream)
            .toArray(StructField[]::new));
  }

  public static Alias alias(Expression value, String name) {
    return Reflection.construct(
        Alias.class,
        value,
        name,
        NamedExpression$.MODULE$.newExprId(),
        Nil$.MODULE$,
        scala.Option.empty(),
        Nil$.MODULE$);
  }

  /** Adds a predicate's answers as a last column, or refuses its option. */
  public static Dataset<Row> select(
      Dataset<Row> frame, List<String> columns, Option option, String predicate) {
    List<String> selected = new ArrayList<>(columns);
    selected.add("(" + predicate + ")");
    String fault;
    try {
      Dataset<Row> answers = frame.selectExpr(selected.toArray(new String[0]));
      DataType type = answers.schema().fields()[columns.size()].dataType();
      if (type.equals(DataTypes.BooleanType)) {
        return answers;
      }
      fault = "it gives " + type.sql();
    } catch (Exception e) {
      if (!(e instanceof AnalysisException)) {
        throw e;
      }
      fault = Messages.oneLine(((AnalysisException) e).message());
    }
    throw option.refuse(
        "is "
            + Messages.quote(predicate)
            + ", but must be a SQL predicate that Spark can run: "
            + fault);
  }
}
