package org.hivemerge.faults;

import java.io.IOException;
import java.io.Serializable;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.api.Catalog;
import org.apache.hadoop.hive.ql.HiveDriverRunHook;
import org.apache.hadoop.hive.ql.HiveDriverRunHookContext;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.hooks.ExecuteWithHookContext;
import org.apache.hadoop.hive.ql.hooks.HookContext;
import org.apache.hadoop.hive.ql.metadata.Hive;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.parse.AbstractSemanticAnalyzerHook;
import org.apache.hadoop.hive.ql.parse.HiveSemanticAnalyzerHookContext;
import org.apache.hadoop.hive.ql.parse.SemanticException;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.apache.hadoop.util.ReflectionUtils;

/**
 * Disturbs a real statement at a chosen point. The Hive variable {@code fault.<point>} holds the
 * action, a space, and the start of the statement. A fault happens once.
 */
public final class FaultHook extends AbstractSemanticAnalyzerHook
    implements ExecuteWithHookContext, HiveDriverRunHook {
  @Override
  public void postAnalyze(
      HiveSemanticAnalyzerHookContext context, List<Task<? extends Serializable>> tasks)
      throws SemanticException {
    try {
      reach("COMPILED", context.getCommand());
    } catch (Exception e) {
      throw new SemanticException(e);
    }
  }

  @Override
  public void run(HookContext context) throws Exception {
    boolean before = context.getHookType() == HookContext.HookType.PRE_EXEC_HOOK;
    reach(before ? "STARTING" : "EXECUTED", context.getQueryPlan().getQueryStr());
  }

  @Override
  public void preDriverRun(HiveDriverRunHookContext context) {}

  @Override
  public void postDriverRun(HiveDriverRunHookContext context) throws Exception {
    reach("COMMITTED", context.getCommand());
  }

  private static void reach(String point, String statement) throws Exception {
    SessionState session = SessionState.get();
    String[] fault = session.getHiveVariables().getOrDefault("fault." + point, "").split(" ", 2);
    if (fault.length < 2 || !statement.trim().startsWith(fault[1])) {
      return;
    }
    session.getHiveVariables().remove("fault." + point);
    switch (fault[0]) {
      case "FAIL":
        throw new HiveException("injected fault");
      case "ABORT":
        Hive.get()
            .getMSC()
            .abortTxns(Collections.singletonList(session.getTxnMgr().getCurrentTxnId()));
        break;
      case "ENFORCE_POLICIES":
        Policies.enforce(session);
        break;
      case "LOCK_SETTINGS":
        HiveConf.class
            .getMethod("addToLockedSet", String.class)
            .invoke(session.getConf(), session.getHiveVariables().get("fault.locked"));
        break;
      case "ADD_CATALOG":
        String folder = session.getConf().get("hive.metastore.warehouse.dir") + "-other";
        Hive.get().getMSC().createCatalog(new Catalog("other", folder));
        break;
      case "COUNT_JARS":
        session.getHiveVariables().put("fault.jars", String.valueOf(cachedJars()));
        break;
      case "PAUSE":
        pauseWhileItExists(Paths.get(session.getHiveVariables().get("fault.gate")));
        break;
      default:
        Housekeeping.run(fault[0], session.getConf());
    }
  }

  private static long cachedJars() throws ReflectiveOperationException {
    Field cache = ReflectionUtils.class.getDeclaredField("CONSTRUCTOR_CACHE");
    cache.setAccessible(true);
    Map<?, ?> constructors = (Map<?, ?>) cache.get(null);
    return constructors.keySet().stream()
        .map(type -> (Class<?>) type)
        .filter(type -> type.getName().startsWith("org.hivemerge.udf."))
        .map(Class::getClassLoader)
        .distinct()
        .count();
  }

  private static void pauseWhileItExists(Path gate) throws IOException, InterruptedException {
    Files.createFile(gate);
    while (Files.exists(gate)) {
      Thread.sleep(20);
    }
  }
}
