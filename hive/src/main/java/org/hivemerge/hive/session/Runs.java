package org.hivemerge.hive.session;

import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.ledger.Run;
import org.hivemerge.core.ledger.RunOptions;
import org.hivemerge.core.options.Option;
import org.hivemerge.ledger.files.Ledger;

/** Finds a session's run, and its ledger. */
public final class Runs {

  private Runs() {}

  public static RunOptions options(SessionState session) {
    return new RunOptions(session.getHiveVariables(), session.getConf()::getRaw);
  }

  /** Refuses a session that names no ledger, or whose user may not write it. */
  public static Run of(SessionState session) {
    return new Run(
        ledgerOf(session),
        new SessionCommitLog(),
        session.getHiveVariables(),
        session.getUserName());
  }

  static Ledger ledgerOf(SessionState session) {
    String folder = options(session).ledger();
    if (folder == null) {
      throw Option.LEDGER.refuse("is not set. Set it to the folder that records the steps.");
    }
    Ledger ledger = new Ledger(folder, session.getConf());
    try {
      // A name that does not exist, or SQL-standard authorization would visit every record.
      Rights.requireWrite(session, new Path(ledger.root(), "new-record"));
    } catch (HiveException denied) {
      throw Refusal.of(
          ErrorCode.MERGE_BAD_LEDGER,
          "Cannot write the ledger " + ledger.root() + ": " + denied.getMessage());
    }
    return ledger;
  }
}
