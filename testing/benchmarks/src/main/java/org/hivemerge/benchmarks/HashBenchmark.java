package org.hivemerge.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.hive.common.type.DataTypePhysicalVariation;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.FunctionRegistry;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DoubleColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.TimestampColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizationContext;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedBatchUtil;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.ql.exec.vector.expressions.VectorExpression;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.ExprNodeColumnDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeConstantDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeGenericFuncDesc;
import org.apache.hadoop.hive.serde2.typeinfo.DecimalTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;
import org.hivemerge.benchmarks.tables.Shape;
import org.hivemerge.udf.MergeVectorized;
import org.hivemerge.udf.RowHash;
import org.hivemerge.udf.RowHash128;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** The time to hash a row of the workload's 100 columns, as a vectorized task does it. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(value = 1, jvmArgsAppend = "--add-opens=java.base/java.net=ALL-UNNAMED")
@SuppressWarnings("NullAway.Init") // JMH sets the parameter, and calls setUp.
public class HashBenchmark {
  private static final int WIDTH = 100;
  private static final int ROWS = VectorizedRowBatch.DEFAULT_SIZE;

  @Param({"hash", "md5_concat_ws", "row_hash", "row_hash128", "merge_vectorized"})
  public String function;

  private VectorExpression expression;
  private VectorizedRowBatch batch;

  @Setup
  public void setUp() throws HiveException {
    List<String> names = new ArrayList<>();
    List<TypeInfo> types = new ArrayList<>();
    List<DataTypePhysicalVariation> layouts = new ArrayList<>();
    List<ExprNodeDesc> columns = new ArrayList<>();
    for (int column = 0; column < WIDTH; column++) {
      TypeInfo type =
          TypeInfoUtils.getTypeInfoFromTypeString(Shape.WIDE.type(column).toLowerCase(Locale.ROOT));
      names.add("c" + column);
      types.add(type);
      // As Hive reads a short DECIMAL from ORC.
      layouts.add(
          type instanceof DecimalTypeInfo
              ? DataTypePhysicalVariation.DECIMAL_64
              : DataTypePhysicalVariation.NONE);
      columns.add(new ExprNodeColumnDesc(type, names.get(column), "t", false));
    }
    HiveConf conf = new HiveConf();
    VectorizationContext context =
        new VectorizationContext("benchmark", names, types, layouts, conf);
    expression = context.getVectorExpression(call(columns));
    VectorExpression.doTransientInit(expression, conf);

    String[] scratch = context.getScratchColumnTypeNames();
    batch = new VectorizedRowBatch(WIDTH + scratch.length);
    Random random = new Random(1);
    for (int column = 0; column < WIDTH; column++) {
      batch.cols[column] =
          VectorizedBatchUtil.createColumnVector(types.get(column), layouts.get(column));
      fill(batch.cols[column], random);
    }
    for (int i = 0; i < scratch.length; i++) {
      batch.cols[WIDTH + i] = VectorizedBatchUtil.createColumnVector(scratch[i]);
    }
  }

  @Benchmark
  @OperationsPerInvocation(ROWS)
  public ColumnVector hashRows() throws HiveException {
    for (int column = WIDTH; column < batch.cols.length; column++) {
      batch.cols[column].reset();
      batch.cols[column].init();
    }
    expression.evaluate(batch);
    return batch.cols[expression.getOutputColumnNum()];
  }

  private ExprNodeDesc call(List<ExprNodeDesc> columns) throws HiveException {
    return switch (function) {
      case "row_hash" -> ExprNodeGenericFuncDesc.newInstance(new RowHash(), columns);
      case "row_hash128" -> ExprNodeGenericFuncDesc.newInstance(new RowHash128(), columns);
      case "merge_vectorized" ->
          ExprNodeGenericFuncDesc.newInstance(
              new MergeVectorized(),
              List.of(ExprNodeGenericFuncDesc.newInstance(new RowHash(), columns)));
      case "md5_concat_ws" -> {
        List<ExprNodeDesc> texts = new ArrayList<>(List.of(new ExprNodeConstantDesc("|")));
        for (ExprNodeDesc column : columns) {
          texts.add(
              column.getTypeString().equals("string")
                  ? column
                  : builtIn("string", List.of(column)));
        }
        yield builtIn("md5", List.of(builtIn("concat_ws", texts)));
      }
      default -> builtIn(function, columns);
    };
  }

  private static ExprNodeDesc builtIn(String name, List<ExprNodeDesc> arguments)
      throws HiveException {
    return ExprNodeGenericFuncDesc.newInstance(
        FunctionRegistry.getFunctionInfo(name).getGenericUDF(), name, arguments);
  }

  private static void fill(ColumnVector column, Random random) {
    for (int row = 0; row < ROWS; row++) {
      int number = random.nextInt(20_000);
      if (column instanceof BytesColumnVector texts) {
        byte[] text = ("value-" + number).getBytes(UTF_8);
        texts.setRef(row, text, 0, text.length);
      } else if (column instanceof DoubleColumnVector doubles) {
        doubles.vector[row] = number / 8.0;
      } else if (column instanceof TimestampColumnVector times) {
        times.time[row] = 1_577_836_800_000L + 1_000L * number;
      } else {
        ((LongColumnVector) column).vector[row] = number;
      }
    }
  }
}
