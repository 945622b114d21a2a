package org.hivemerge.it.engines;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.ExprNodeEvaluator;
import org.apache.hadoop.hive.ql.exec.ExprNodeEvaluatorFactory;
import org.apache.hadoop.hive.ql.exec.FunctionInfo;
import org.apache.hadoop.hive.ql.exec.FunctionRegistry;
import org.apache.hadoop.hive.ql.lib.Node;
import org.apache.hadoop.hive.ql.metadata.Hive;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.ParseDriver;
import org.apache.hadoop.hive.ql.parse.ParseException;
import org.apache.hadoop.hive.ql.parse.RowResolver;
import org.apache.hadoop.hive.ql.parse.UnparseTranslator;
import org.apache.hadoop.hive.ql.parse.type.ExprNodeTypeCheck;
import org.apache.hadoop.hive.ql.parse.type.TypeCheckCtx;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDTF;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;

/** Evaluates function calls with Hive's own parser, type checker and evaluators, and no server. */
public final class HiveMain {
  private record Value(Object object, ObjectInspector type) {}

  private HiveMain() {}

  public static void main(String[] arguments)
      throws IOException, ClassNotFoundException, HiveException {
    HiveConf settings = new HiveConf();
    SessionState.setCurrentSessionState(new SessionState(settings));
    // The type checker asks this object for the time zone, and would make one with a metastore.
    Hive.getWithoutRegisterFns(settings);
    register("row_hash", "RowHash");
    register("row_hash128", "RowHash128");
    register("dispatch", "Dispatch");
    Conversation.serve(HiveMain::call);
  }

  private static void register(String name, String className) throws ClassNotFoundException {
    FunctionRegistry.registerTemporaryUDF(name, Class.forName("org.hivemerge.udf." + className));
  }

  private static List<String> call(String sql) throws HiveException, ParseException {
    ASTNode call = new ParseDriver().parseExpression(sql);
    FunctionInfo function = FunctionRegistry.getFunctionInfo(call.getChild(0).getText());
    return function.isGenericUDTF()
        ? rows(function.getGenericUDTF(), call.getChildren().subList(1, call.getChildCount()))
        : List.of(String.valueOf(evaluate(call).object()));
  }

  private static List<String> rows(GenericUDTF function, List<Node> arguments)
      throws HiveException {
    List<String> names = new ArrayList<>();
    List<Value> values = new ArrayList<>();
    for (Node argument : arguments) {
      names.add("c" + names.size());
      values.add(evaluate((ASTNode) argument));
    }
    StructObjectInspector result =
        function.initialize(
            ObjectInspectorFactory.getStandardStructObjectInspector(
                names, values.stream().map(Value::type).toList()));
    List<String> rows = new ArrayList<>();
    function.setCollector(row -> rows.add(result.getStructFieldsDataAsList(row).get(0).toString()));
    function.process(values.stream().map(Value::object).toArray());
    function.close();
    return rows;
  }

  private static Value evaluate(ASTNode expression) throws HiveException {
    TypeCheckCtx context = new TypeCheckCtx(new RowResolver());
    context.setUnparseTranslator(new UnparseTranslator(SessionState.getSessionConf()));
    ExprNodeDesc checked = ExprNodeTypeCheck.genExprNode(expression, context).get(expression);
    ExprNodeEvaluator<?> evaluator = ExprNodeEvaluatorFactory.get(checked);
    ObjectInspector type =
        evaluator.initialize(
            ObjectInspectorFactory.getStandardStructObjectInspector(List.of(), List.of()));
    return new Value(evaluator.evaluate(List.of()), type);
  }
}
