package org.hivemerge.spark.acid.types;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.StructFilters;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.StructField;
import org.hivemerge.spark.acid.metastore.HiveTable;
import org.hivemerge.spark.values.SparkNames;
import scala.Option;
import scala.runtime.AbstractFunction1;

/** Tests partitions' names with Spark's own expressions, so that it agrees with a test of rows. */
public final class PartitionFilter implements Predicate<String> {
  private final PartitionValues values;
  private final List<Expression> conditions = new ArrayList<>();
  private final List<Filter> used = new ArrayList<>();

  /** Leaves out the filters that a partition's name cannot decide. */
  public PartitionFilter(HiveTable table, List<Filter> filters) {
    values = new PartitionValues(table);
    for (Filter filter : filters) {
      Option<Expression> condition = StructFilters.filterToExpression(filter, new Columns());
      if (condition.isDefined()) {
        conditions.add(condition.get());
        used.add(filter);
      }
    }
  }

  public List<Filter> used() {
    return used;
  }

  @Override
  public boolean test(String partition) {
    if (conditions.isEmpty()) {
      return true;
    }
    InternalRow row = values.parse(partition);
    return conditions.stream().allMatch(condition -> Boolean.TRUE.equals(condition.eval(row)));
  }

  private final class Columns extends AbstractFunction1<String, Option<BoundReference>> {
    @Override
    public Option<BoundReference> apply(String name) {
      StructField[] fields = values.schema().fields();
      for (int i = 0; i < fields.length; i++) {
        // Spark quotes a name that needs it in some filters, and not in others.
        String plain = fields[i].name();
        if (name.equalsIgnoreCase(plain) || name.equalsIgnoreCase(SparkNames.quoted(plain))) {
          return Option.apply(new BoundReference(i, fields[i].dataType(), true));
        }
      }
      return Option.empty();
    }
  }
}
