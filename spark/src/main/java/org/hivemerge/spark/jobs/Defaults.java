package org.hivemerge.spark.jobs;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.SparkSession;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.values.CellText;
import org.hivemerge.core.values.Cells;
import org.hivemerge.core.values.PlainCasts;
import org.hivemerge.spark.store.SqlText;
import org.hivemerge.spark.values.SparkTypes;
import org.jspecify.annotations.Nullable;

/** The defaults of the target's columns that the source lacks. */
final class Defaults {
  private static final Pattern SURROGATE_KEY = Pattern.compile("(?i)`?surrogate_key`? *\\(.*");

  private Defaults() {}

  /** A cell for each of those columns. Refuses a default that only Hive can work out. */
  static Cells of(
      SparkSession spark, List<Column> lacking, TableName target, Map<String, String> declared) {
    List<String> cells = new ArrayList<>();
    for (Column column : lacking) {
      String expression = declared.get(column.name());
      String text = expression == null ? null : evaluate(spark, expression, column, target);
      Object value = text == null ? null : PlainCasts.apply(text, column.type());
      cells.add(Cells.holding(value == null ? null : CellText.of(value)));
    }
    return new Cells(cells);
  }

  private static @Nullable String evaluate(
      SparkSession spark, String expression, Column column, TableName target) {
    String fault = "Spark cannot work out the default of " + target + "'s column " + column + ". ";
    if (SURROGATE_KEY.matcher(expression).matches()) {
      throw Refusal.of(
          ErrorCode.MERGE_UNSUPPORTED,
          fault + "Name it in " + Option.VERSION_ID + " instead of " + Option.IGNORE + ".");
    }
    String type = SparkTypes.valueTypeOf(column).sql();
    try {
      SqlText.columnsOf(expression);
      return spark
          .range(0, 1, 1, 1)
          .selectExpr("CAST(CAST((" + expression + ") AS " + type + ") AS STRING)")
          .first()
          .getString(0);
    } catch (Exception e) {
      if (e instanceof IllegalArgumentException || e instanceof AnalysisException) {
        throw Refusal.of(
            ErrorCode.MERGE_UNSUPPORTED,
            fault + "Give the DataFrame that column, or merge with Hive.",
            e);
      }
      throw e;
    }
  }
}
