package org.hivemerge.ledger.table;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Properties;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.exec.FileSinkOperator;
import org.apache.hadoop.hive.ql.io.HiveOutputFormat;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.RecordWriter;
import org.apache.hadoop.util.Progressable;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.ledger.StepField;
import org.hivemerge.core.ledger.StepRecord;
import org.hivemerge.core.ledger.StepState;
import org.hivemerge.ledger.files.Ledger;

/** Carries out the rows that an operator inserts: it marks steps, or prunes runs. */
public final class MarksOutputFormat implements HiveOutputFormat<NullWritable, Text> {
  private static final String PRUNED = "pruned";

  @Override
  public FileSinkOperator.RecordWriter getHiveRecordWriter(
      JobConf job,
      Path output,
      Class<? extends Writable> valueType,
      boolean compressed,
      Properties table,
      Progressable progress)
      throws IOException {
    Ledger ledger = TableJob.ledgerToWrite(job, output, table);
    // Now, because the job also takes the properties of the statement's other tables.
    String user = TableJob.user(job);
    String query = job.get("hive.query.id");
    List<Runnable> changes = new ArrayList<>();
    return new FileSinkOperator.RecordWriter() {
      @Override
      public void write(Writable row) {
        try {
          changes.add(change(StepRecord.parse(row.toString()), ledger, user, query));
        } catch (Refusal badRow) {
          // Hive 3 closes a failed task's writer like any other.
          changes.clear();
          throw badRow;
        }
      }

      /** Only now, so that a bad row stops the task before it has changed anything. */
      @Override
      public void close(boolean abort) {
        if (!abort) {
          changes.forEach(Runnable::run);
        }
        changes.clear();
      }
    };
  }

  @Override
  public RecordWriter<NullWritable, Text> getRecordWriter(
      FileSystem files, JobConf job, String name, Progressable progress) {
    throw new UnsupportedOperationException("Only Hive writes to a ledger's table");
  }

  @Override
  public void checkOutputSpecs(FileSystem files, JobConf job) {}

  private static Runnable change(StepRecord row, Ledger ledger, String user, String query) {
    String wanted = String.valueOf(row.get(StepField.STATE)).trim();
    if (wanted.equalsIgnoreCase(PRUNED)) {
      return pruning(row, ledger);
    }
    String run = row.run().trim();
    String step = row.step().trim();
    for (StepState state : EnumSet.of(StepState.DONE, StepState.REDO)) {
      if (!run.isEmpty() && !step.isEmpty() && wanted.equalsIgnoreCase(state.toString())) {
        return () -> ledger.mark(run, step, state, user, query);
      }
    }
    throw Refusal.of(
        ErrorCode.MERGE_BAD_OPTION,
        String.format(
            "The ledger cannot take run %s, step %s and state %s. Give a run, a step, and the state done or redo.",
            Messages.quote(run), Messages.quote(step), Messages.quote(wanted)));
  }

  private static Runnable pruning(StepRecord row, Ledger ledger) {
    boolean byName = row.get(StepField.RUN) != null;
    boolean byAge = row.get(StepField.RECORDED_AT) != null;
    Instant before = Instant.ofEpochMilli(row.number(StepField.RECORDED_AT));
    // A time in the future would also take the runs that are going on.
    if (byName == byAge || row.get(StepField.STEP) != null || before.isAfter(Instant.now())) {
      throw Refusal.of(
          ErrorCode.MERGE_BAD_OPTION,
          "To prune, give either a run, or a time in the past such as 2026-01-31, and no step.");
    }
    return byName ? () -> ledger.prune(row.run().trim()) : () -> ledger.pruneBefore(before);
  }
}
