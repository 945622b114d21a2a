package org.hivemerge.hive.session;

import java.io.IOException;
import java.util.Objects;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.hivemerge.core.schema.TableName;

/** Refuses a target whose stored rows Hive would change wrongly, and without an error. */
public final class RewriteHazards {
  private RewriteHazards() {}

  /** The session must have described the target, which checks the user's rights. */
  public static void requireNone(SessionState session, TableName target) {
    Table table = Objects.requireNonNull(HiveTables.find(target));
    try {
      OtherSpellings.requireNone(session, target, table);
      new RenamedColumns(session.getConf(), target, table).requireNone();
    } catch (HiveException | IOException e) {
      throw new SessionException("look at the files of " + target, e);
    }
  }
}
