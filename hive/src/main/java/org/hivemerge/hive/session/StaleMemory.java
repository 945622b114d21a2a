package org.hivemerge.hive.session;

import java.util.Collections;
import org.apache.hadoop.hive.ql.metadata.Hive;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HiveOperationType;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.apache.thrift.TException;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.core.sidetables.EventMemory;

/**
 * Drops the memory of events of an earlier table of the target's name. A DROP TABLE in the script
 * could hold no guard, and would drop whatever has that name by then, be it another merge's new
 * memory.
 */
final class StaleMemory {
  private StaleMemory() {}

  public static void drop(TableName name, SessionState session) {
    TableSchema stale = new SessionCatalog(session).find(name);
    if (stale == null) {
      return;
    }
    Rights.require(session, name, HiveOperationType.DROPTABLE, "DROP TABLE ");
    try {
      long lease = TargetLease.takeBriefly(name, session);
      try {
        dropIfUnchanged(stale);
      } finally {
        Hive.get().getMSC().unlock(lease);
      }
    } catch (HiveException | TException e) {
      throw new SessionException("drop " + name, e);
    }
  }

  private static void dropIfUnchanged(TableSchema stale) throws HiveException, TException {
    TableName name = stale.name();
    // Hive 4 answers a second getTable in one statement from its cache.
    for (org.apache.hadoop.hive.metastore.api.Table now :
        Hive.get()
            .getMSC()
            .getTableObjectsByName(name.database(), Collections.singletonList(name.table()))) {
      if (!EventMemory.isSameTable(stale, now.getCreateTime(), now.getParameters())) {
        throw new Refusal(
            ErrorCode.MERGE_CONFLICT,
            name + " changed during the merge, and nothing was written. Run the merge again.");
      }
      Hive.get().dropTable(name.database(), name.table(), true, true, true);
    }
  }
}
