package org.hivemerge.hive.session;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.exec.FunctionInfo;
import org.apache.hadoop.hive.ql.exec.FunctionRegistry;
import org.apache.hadoop.hive.ql.parse.SemanticException;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.hive.sql.WorkTables;

/**
 * Refuses a server on which a script's statements would fail with an error that names no remedy.
 */
public final class ServerDemands {
  private ServerDemands() {}

  public static void require(SessionState session, WorkTables work) {
    if (llapRejectsFunctions(session.getConf())) {
      throw Refusal.of(
          ErrorCode.MERGE_BAD_SERVER,
          "hive.llap.execution.mode is only, and LLAP then runs no temporary function. Use the functions of install-permanent.hql, with hive.llap.allow.permanent.fns=true, or set that mode to all.");
    }
    String denial =
        SessionServer.authorizesTemporaryTables()
            ? Rights.denialOfUse(session, work.edits())
            : null;
    if (denial != null) {
      throw Refusal.of(
          ErrorCode.MERGE_BAD_SERVER,
          String.format(
              "This server authorizes temporary tables, and denies ours: %s. Ask for a policy with create, select, update and alter on the tables hive_merge_* in %s, or USE a database in which you have one.",
              denial, work.edits().database()));
    }
  }

  private static boolean llapRejectsFunctions(Configuration conf) {
    return "llap".equalsIgnoreCase(conf.get("hive.execution.mode"))
        && "only".equalsIgnoreCase(conf.get("hive.llap.execution.mode"))
        && !conf.getBoolean("hive.llap.skip.compile.udf.check", false)
        && !(conf.getBoolean("hive.llap.allow.permanent.fns", true) && areFunctionsPermanent());
  }

  private static boolean areFunctionsPermanent() {
    try {
      FunctionInfo function = FunctionRegistry.getFunctionInfo("row_hash");
      return function != null && function.isPersistent();
    } catch (SemanticException unusable) {
      return false;
    }
  }
}
