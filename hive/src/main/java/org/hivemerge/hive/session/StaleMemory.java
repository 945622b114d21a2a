package org.hivemerge.hive.session;

import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HiveOperationType;
import org.apache.hadoop.hive.ql.session.SessionState;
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

  static void drop(TableName name, SessionState session) {
    TableSchema stale = new SessionCatalog(session).find(name);
    if (stale == null) {
      return;
    }
    Rights.require(session, name, HiveOperationType.DROPTABLE, "DROP TABLE ");
    long lease = TargetLease.takeBriefly(name, session);
    try {
      dropIfUnchanged(stale);
    } finally {
      TargetLease.release(name, lease);
    }
  }

  private static void dropIfUnchanged(TableSchema stale) {
    TableName name = stale.name();
    for (Table now : HiveTables.fresh(name)) {
      if (!EventMemory.isSameTable(stale, now.getCreateTime(), now.getParameters())) {
        throw Refusal.conflict(name + " changed");
      }
      HiveTables.run(
          "drop " + name, hive -> hive.dropTable(name.database(), name.table(), true, true, true));
    }
  }
}
