package org.hivemerge.spark.values;

import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.NamedReference;

/** Hands a column's name to those of Spark's functions that parse it. */
public final class SparkNames {
  private SparkNames() {}

  public static String quoted(String column) {
    return "`" + column.replace("`", "``") + "`";
  }

  public static NamedReference reference(String column) {
    return Expressions.column(quoted(column));
  }
}
