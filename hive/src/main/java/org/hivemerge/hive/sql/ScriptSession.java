package org.hivemerge.hive.sql;

import java.util.Map;
import org.hivemerge.core.commit.Notes;
import org.hivemerge.core.findings.Findings;
import org.hivemerge.core.jobs.Session;
import org.hivemerge.core.ledger.CommitLog;

/** The session of a script, whose findings are in temporary tables. */
public abstract class ScriptSession extends Session {
  /** The files that still hold erased keys, which no query can see. */
  public interface ErasedFiles {
    void requireRights();

    /** Returns the number of compactions that it has requested. */
    long compact();

    /** The columns of erase-status.hql, for all keys or for the listed ones. */
    Map<String, Object> status(boolean isReceipt);
  }

  protected ScriptSession(Notes notes, CommitLog commitLog) {
    super(notes, commitLog);
  }

  public abstract HiveServer server();

  public abstract WorkTables workTables();

  public abstract WorkTables.Contents contents();

  public abstract ErasedFiles erasedFiles();

  /** The fingerprint of the written plan that is running, or the empty text. */
  public abstract String writtenPlan();

  @Override
  public final Findings findings() {
    return contents().readFindings();
  }
}
