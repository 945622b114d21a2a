package org.hivemerge.udf;

import org.apache.hadoop.hive.ql.exec.Description;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.hivemerge.core.Api;
import org.hivemerge.hive.session.HookLists;
import org.hivemerge.udf.values.Arguments;

/** The function merge_resumable. */
@Description(
    name = "merge_resumable",
    value = "_FUNC_() - Switches on the hooks that record and skip a script's steps.",
    extended =
        "Used by resumable.hql. It reads the variables merge.run and merge.ledger.\n"
            + "Example:\n"
            + "  > SELECT _FUNC_();\n"
            + "  Recording the steps of run 'nightly-2026-01-31' in hdfs://cluster/apps/ledger")
@Api
public final class MergeResumable extends CompileTimeFunction {
  @Override
  String answer(Arguments arguments, SessionState session) throws UDFArgumentException {
    arguments.requireCount(arguments.count() == 0, "no arguments");
    return HookLists.switchOn(session);
  }
}
