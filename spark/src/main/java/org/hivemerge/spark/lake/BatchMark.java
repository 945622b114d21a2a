package org.hivemerge.spark.lake;

import org.apache.hadoop.conf.Configuration;
import org.hivemerge.core.ledger.TransactionState;
import org.hivemerge.core.text.Form;
import org.hivemerge.ledger.files.NumberedFile;
import org.hivemerge.spark.lake.table.Commit;
import org.hivemerge.spark.store.MicroBatch;
import org.jspecify.annotations.Nullable;

/**
 * A stream's last micro-batch, noted beside the target's record. It is written just before the
 * target's commit and names that commit, so a restart can find out whether the batch has arrived.
 */
final class BatchMark {
  private static final String NUMBER = "batch";
  private static final String DIGEST = "digest";
  private static final String COMMIT = "commit";

  private final MicroBatch batch;
  private final TableState target;
  private final Configuration conf;
  private final NumberedFile file;

  BatchMark(MicroBatch batch, TableState target, Configuration conf) {
    this.batch = batch;
    this.target = target;
    this.conf = conf;
    file =
        new NumberedFile(LakeRecord.folderOf(target.table), "_stream_" + batch.query + "_", conf);
  }

  /** See {@link MicroBatch#follows}. */
  boolean isNew(boolean takesRowsTwice) {
    Form last = new Form(file.read());
    boolean isOpen = last.has(COMMIT) && mustRunAgain(last.number(COMMIT));
    return last.isEmpty()
        || batch.follows(
            target.name,
            last.number(NUMBER) - (isOpen && last.number(NUMBER) == batch.number ? 1 : 0),
            digest -> last.get(DIGEST).equals(Long.toString(digest)),
            takesRowsTwice,
            conf);
  }

  /** Takes the commit that is to follow, or null once the job is complete. */
  void note(@Nullable Long commit) {
    String mark =
        Form.EMPTY
            .with(NUMBER, batch.number)
            .with(DIGEST, batch.digest(conf))
            .with(COMMIT, commit)
            .toString();
    file.update(earlier -> mark);
  }

  /**
   * A job that stopped just after its commit runs again to complete its record, and finds its rows
   * unchanged. After a later write it must not, because it would take that write back.
   */
  private boolean mustRunAgain(long id) {
    for (Commit commit : target.table.commits()) {
      if (commit.isWrite) {
        return commit.id == id || LakeLog.stateIn(target.table, id) != TransactionState.COMMITTED;
      }
    }
    return true;
  }
}
