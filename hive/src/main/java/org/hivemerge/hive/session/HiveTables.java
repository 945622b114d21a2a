package org.hivemerge.hive.session;

import org.apache.hadoop.hive.ql.metadata.Hive;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.hivemerge.core.schema.TableName;
import org.jspecify.annotations.Nullable;

/**
 * Looks tables up with the server's own rights. See {@link Rights} before showing what they hold.
 */
public final class HiveTables {
  private HiveTables() {}

  public static @Nullable Table find(TableName name) {
    try {
      return Hive.get().getTable(name.database(), name.table(), false);
    } catch (HiveException e) {
      throw new SessionException("describe " + name, e);
    }
  }
}
