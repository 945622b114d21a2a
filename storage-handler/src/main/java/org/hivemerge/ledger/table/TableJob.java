package org.hivemerge.ledger.table;

import java.util.Map;
import org.apache.hadoop.hive.ql.plan.TableDesc;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.apache.hadoop.mapred.JobConf;
import org.hivemerge.core.JarPreloader;
import org.hivemerge.ledger.Ledger;

/** What a statement on the table passes from its session to its tasks. */
public final class TableJob {
  private static final String LEDGER = "hive_merge.table.ledger";
  private static final String USER = "hive_merge.table.user";

  static {
    // Hive may take the formats from another session's jar than the SerDe.
    JarPreloader.loadAll();
  }

  private TableJob() {}

  public static void describe(TableDesc table, Map<String, String> job) {
    job.put(LEDGER, table.getProperties().getProperty("location", ""));
    SessionState session = SessionState.get();
    if (session != null && session.getUserName() != null) {
      job.put(USER, session.getUserName());
    }
  }

  static Ledger ledger(JobConf job) {
    return new Ledger(job.get(LEDGER, ""), job);
  }

  static String user(JobConf job) {
    return job.get(USER, job.getUser());
  }
}
