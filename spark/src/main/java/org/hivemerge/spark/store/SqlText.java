package org.hivemerge.spark.store;

import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.ExpressionWithUnresolvedIdentifier;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFunction;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.PlanExpression;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import scala.runtime.BoxedUnit;

/** Checks an option's predicate or a column's default, by Spark's own parser. */
public final class SqlText {
  private static final Pattern FIRST_NAME =
      Pattern.compile("`([^`]*\\.[^`]*)`.*|([^.]*).*", Pattern.DOTALL);

  /** Spark reads these functions without parentheses as columns, until it finds none. */
  private static final String BARE_FUNCTIONS = "current_(date|timestamp|user)";

  private static final String REFLECTION = "(?i)(.*\\W)?(java_method|(try_)?reflect)`?";

  private SqlText() {}

  /**
   * The columns that an expression names.
   *
   * @throws IllegalArgumentException if it is no plain expression on one row, with the reason
   */
  public static Set<String> columnsOf(String expression) {
    Set<String> columns = new TreeSet<>();
    parse(expression)
        .foreach(
            node -> {
              requirePlain(node);
              if (node instanceof UnresolvedAttribute) {
                Matcher name =
                    FIRST_NAME.matcher(
                        ((UnresolvedAttribute) node).name().toLowerCase(Locale.ROOT));
                if (name.matches()) {
                  columns.add(name.group(name.group(1) == null ? 2 : 1));
                }
              }
              return BoxedUnit.UNIT;
            });
    columns.removeIf(name -> name.matches(BARE_FUNCTIONS));
    return columns;
  }

  /** The text that a literal in quotes stands for. */
  public static String textOf(String literal) {
    return String.valueOf(parse(literal).eval(null));
  }

  private static Expression parse(String expression) {
    ParserInterface parser = SparkSession.active().sessionState().sqlParser();
    try {
      // The first alone would take an alias, and the second alone "a) OR (b".
      parser.parseExpression(expression);
      return parser.parseExpression("(" + expression + ")");
    } catch (ParseException e) {
      throw new IllegalArgumentException("Spark cannot parse it", e);
    }
  }

  /** A table's owner can set such text, and it runs with the rights of whoever merges. */
  private static void requirePlain(Expression node) {
    if (node instanceof PlanExpression || node instanceof WindowExpression) {
      throw new IllegalArgumentException("a subquery or a window belongs in the DataFrame");
    }
    if (node instanceof ExpressionWithUnresolvedIdentifier
        || (node instanceof UnresolvedFunction && node.prettyName().matches(REFLECTION))) {
      throw new IllegalArgumentException("a call of Java code belongs in the DataFrame");
    }
  }
}
