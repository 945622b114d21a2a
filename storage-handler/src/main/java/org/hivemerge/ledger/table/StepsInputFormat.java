package org.hivemerge.ledger.table;

import java.io.IOException;
import java.util.Collections;
import java.util.Iterator;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.FileSplit;
import org.apache.hadoop.mapred.InputFormat;
import org.apache.hadoop.mapred.InputSplit;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.RecordReader;
import org.apache.hadoop.mapred.Reporter;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.ledger.StepRecord;
import org.hivemerge.ledger.files.Ledger;

/**
 * Reads each step's last record. A split is one run if the query names its runs, or else a shard.
 */
public final class StepsInputFormat implements InputFormat<NullWritable, Text> {
  @Override
  public InputSplit[] getSplits(JobConf job, int wanted) throws IOException {
    Ledger ledger = TableJob.ledgerToList(job);
    Set<String> runs = RunFilter.runsOf(job);
    Stream<Path> folders =
        runs == null ? ledger.shards().stream() : runs.stream().map(ledger::folderOf);
    return folders
        .map(folder -> new FileSplit(folder, 0, 1, new String[0]))
        .toArray(InputSplit[]::new);
  }

  @Override
  public RecordReader<NullWritable, Text> getRecordReader(
      InputSplit split, JobConf job, Reporter reporter) {
    return new StepsReader(TableJob.ledgerOfSplits(job), ((FileSplit) split).getPath());
  }

  private static final class StepsReader implements RecordReader<NullWritable, Text> {
    private final Ledger ledger;
    private final Iterator<Path> runs;
    private Iterator<StepRecord> steps = Collections.emptyIterator();

    StepsReader(Ledger ledger, Path folder) {
      this.ledger = ledger;
      this.runs = ledger.runsIn(folder).iterator();
    }

    @Override
    public boolean next(NullWritable key, Text value) throws IOException {
      while (!steps.hasNext()) {
        if (!runs.hasNext()) {
          return false;
        }
        try {
          steps = ledger.stepsIn(runs.next()).iterator();
        } catch (Refusal unreadable) {
          // Hive 3 hides the message of any other exception.
          throw new IOException(unreadable.getMessage(), unreadable);
        }
      }
      value.set(steps.next().toString());
      return true;
    }

    @Override
    public NullWritable createKey() {
      return NullWritable.get();
    }

    @Override
    public Text createValue() {
      return new Text();
    }

    @Override
    public long getPos() {
      return 0;
    }

    @Override
    public float getProgress() {
      return runs.hasNext() || steps.hasNext() ? 0 : 1;
    }

    @Override
    public void close() {}
  }
}
