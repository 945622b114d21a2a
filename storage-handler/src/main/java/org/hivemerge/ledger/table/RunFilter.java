package org.hivemerge.ledger.table;

import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.apache.hadoop.hive.ql.exec.SerializationUtilities;
import org.apache.hadoop.hive.ql.plan.ExprNodeColumnDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeConstantDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeGenericFuncDesc;
import org.apache.hadoop.hive.ql.plan.TableScanDesc;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFIn;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPAnd;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPEqual;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPOr;
import org.apache.hadoop.mapred.JobConf;
import org.hivemerge.core.ledger.StepField;
import org.jspecify.annotations.Nullable;

/** Finds the runs to which a query's filter confines it. Hive still applies the whole filter. */
final class RunFilter {
  private RunFilter() {}

  /** Returns null if rows of any run can pass. */
  static @Nullable Set<String> runsOf(JobConf job) {
    String filter = job.get(TableScanDesc.FILTER_EXPR_CONF_STR);
    return filter == null ? null : runsOf(SerializationUtilities.deserializeExpression(filter));
  }

  private static @Nullable Set<String> runsOf(ExprNodeDesc filter) {
    if (!(filter instanceof ExprNodeGenericFuncDesc)) {
      return null;
    }
    GenericUDF operator = ((ExprNodeGenericFuncDesc) filter).getGenericUDF();
    List<ExprNodeDesc> operands = filter.getChildren();
    if (operator instanceof GenericUDFOPAnd) {
      return operands.stream()
          .map(RunFilter::runsOf)
          .filter(Objects::nonNull)
          .findFirst()
          .orElse(null);
    }
    if (operator instanceof GenericUDFOPOr) {
      return union(operands, RunFilter::runsOf);
    }
    boolean equality = operator instanceof GenericUDFOPEqual;
    if ((equality || operator instanceof GenericUDFIn) && isRun(operands.get(0))) {
      return union(operands.subList(1, operands.size()), RunFilter::constant);
    }
    return equality && isRun(operands.get(1)) ? constant(operands.get(0)) : null;
  }

  private static @Nullable Set<String> union(
      List<ExprNodeDesc> operands, Function<ExprNodeDesc, @Nullable Set<String>> runsOf) {
    Set<String> all = new TreeSet<>();
    for (ExprNodeDesc operand : operands) {
      Set<String> runs = runsOf.apply(operand);
      if (runs == null) {
        return null;
      }
      all.addAll(runs);
    }
    return all;
  }

  private static boolean isRun(ExprNodeDesc operand) {
    return operand instanceof ExprNodeColumnDesc
        && StepField.named(((ExprNodeColumnDesc) operand).getColumn()) == StepField.RUN;
  }

  /** A number is left out, because Hive would compare it with the run as a number. */
  private static @Nullable Set<String> constant(ExprNodeDesc operand) {
    Object value =
        operand instanceof ExprNodeConstantDesc
            ? ((ExprNodeConstantDesc) operand).getValue()
            : null;
    return value instanceof String ? Collections.singleton((String) value) : null;
  }
}
