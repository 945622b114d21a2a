package org.hivemerge.it.reruns;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Instant;
import java.util.concurrent.Semaphore;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.hivemerge.core.ledger.StepRecord;
import org.hivemerge.core.ledger.StepState;
import org.hivemerge.it.RerunTest;
import org.hivemerge.ledger.files.Ledger;
import org.hivemerge.sandbox.HiveSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A ledger whose file system does not answer. */
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class HungLedgerIT extends RerunTest {
  private static final String DEADLINE = "hive_merge.ledger.deadline";

  /** Local files on which writing a record hangs, even if its thread is interrupted. */
  public static final class HangingFiles extends RawLocalFileSystem {
    static final Semaphore ANSWER = new Semaphore(0);
    static final Semaphore ANSWERED = new Semaphore(0);

    @Override
    public void setPermission(Path path, FsPermission permission) throws IOException {
      if (path.getName().endsWith(".draft") && ANSWER.availablePermits() == 0) {
        ANSWER.acquireUninterruptibly();
        ANSWER.release();
        ANSWERED.release();
      }
    }
  }

  @Test
  void oneSessionWaitsForTheDeadlineAndTheNextDoesNot() throws Exception {
    try (ServerSocket silent = new ServerSocket(0, 10, InetAddress.getLoopbackAddress());
        HiveSession next = newSession()) {
      String files = "hdfs://127.0.0.1:" + silent.getLocalPort();
      ledger = files + "/ledger";
      sql("SET " + DEADLINE + "=2");
      assertThat(failure(() -> resumable("night")))
          .contains("MERGE_BAD_LEDGER", ledger, "did not answer within 2 seconds");

      ledger = files + "/another";
      next.run("SET " + DEADLINE + "=1");
      assertThat(failure(() -> resumable(next, "night")))
          .as("tells of the first session's wait, not of its own")
          .contains("MERGE_BAD_LEDGER", ledger, "did not answer within 2 seconds");
    }
  }

  @Test
  void aRecordThatIsWrittenLateIsNeverPublished() throws Exception {
    Configuration conf = new Configuration();
    conf.setClass("fs.file.impl", HangingFiles.class, FileSystem.class);
    conf.setBoolean("fs.file.impl.disable.cache", true);
    Ledger patient = new Ledger(ledger, conf);
    conf.setInt(DEADLINE, 1);
    Ledger hasty = new Ledger(ledger, conf);
    StepRecord done = StepRecord.blank("night", "load").next(StepState.DONE, Instant.EPOCH);

    assertThatThrownBy(() -> hasty.publish(done))
        .hasMessageContainingAll("MERGE_BAD_LEDGER", "did not answer");
    assertThatThrownBy(() -> hasty.last("night", "load")).hasMessageContaining("not asked again");
    assertThat(new Ledger(ledger + " beside it", conf).shards()).isEmpty();
    HangingFiles.ANSWER.release();
    HangingFiles.ANSWERED.acquire();

    assertThat(patient.last("night", "load").is(StepState.DONE)).isFalse();
    assertThat(patient.publish(done)).as("its number is still free").isTrue();
  }
}
