package org.hivemerge.ledger.table;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Properties;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.plan.TableDesc;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.util.StringUtils;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.hive.session.SessionJar;
import org.hivemerge.ledger.files.Ledger;

/**
 * What a statement on the table passes from its session to its tasks. A table's owner can overwrite
 * any of its properties, even {@code location}, and any user can make up a job's settings. So the
 * ledger must be the path that Hive itself reads or writes, which is the authorized LOCATION.
 * Settings are read raw, because Hadoop would expand a user's variables in them.
 */
public final class TableJob {
  /** Tables hold this name, so it never changes. */
  private static final String HANDLER = "org.hivemerge.ledger.LedgerStorageHandler";

  private static final String LEDGER = "hive_merge.table.ledger";
  private static final String USER = "hive_merge.table.user";
  private static final String HIVES_INPUT = "mapreduce.input.fileinputformat.inputdir";
  private static final String UNION_BRANCH = "HIVE_UNION_SUBDIR_[0-9]+";

  static {
    // Hive may take the formats from another session's jar than the SerDe.
    SessionJar.prepare();
  }

  private TableJob() {}

  /** Hive sets these over whatever the session or the table's properties say. */
  public static void describe(TableDesc table, Map<String, String> job) {
    job.put(LEDGER, table.getProperties().getProperty("location", ""));
    job.put(USER, currentUser());
  }

  static Ledger ledgerToList(JobConf job) throws IOException {
    requireLedgerAt(new Path(StringUtils.unEscapeString(job.getRaw(HIVES_INPUT))), job);
    return ledgerOfSplits(job);
  }

  /** Only for the folders that {@link #ledgerToList} has led to. */
  static Ledger ledgerOfSplits(JobConf job) {
    return new Ledger(job.getRaw(LEDGER), job);
  }

  static Ledger ledgerToWrite(JobConf job, Path hivesOutput, Properties table) throws IOException {
    // With another handler or none, nothing would have set the user.
    if (!HANDLER.equals(table.getProperty("storage_handler"))) {
      throw notALedgersTable();
    }
    boolean branch = hivesOutput.getName().matches(UNION_BRANCH);
    requireLedgerAt(branch ? hivesOutput.getParent() : hivesOutput, job);
    return new Ledger(job.getRaw(LEDGER), job);
  }

  static String user(JobConf job) {
    return job.getRaw(USER);
  }

  private static void requireLedgerAt(Path location, JobConf job) throws IOException {
    String ledger = job.getRaw(LEDGER);
    if (ledger == null || ledger.isEmpty() || !new Path(ledger).equals(location)) {
      throw notALedgersTable();
    }
  }

  /** Hive 3 hides the message of any other exception. */
  private static IOException notALedgersTable() {
    return new IOException(
        ErrorCode.MERGE_BAD_LEDGER.message(
            "A ledger's table needs the ledger's storage handler, the folder as its LOCATION,"
                + " no partitions, and no property named location. Create it with ledger.hql."));
  }

  private static String currentUser() {
    SessionState session = SessionState.get();
    try {
      return session != null && session.getUserName() != null
          ? session.getUserName()
          : UserGroupInformation.getCurrentUser().getShortUserName();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
