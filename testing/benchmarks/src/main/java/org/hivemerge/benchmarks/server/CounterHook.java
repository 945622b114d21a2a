package org.hivemerge.benchmarks.server;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.apache.hadoop.hive.ql.exec.Utilities;
import org.apache.hadoop.hive.ql.exec.tez.TezTask;
import org.apache.hadoop.hive.ql.hooks.ExecuteWithHookContext;
import org.apache.hadoop.hive.ql.hooks.HookContext;
import org.apache.tez.common.counters.TaskCounter;
import org.apache.tez.common.counters.TezCounters;
import org.hivemerge.sandbox.CountedLocalFiles;

/**
 * Runs in the server, and adds a line to a file for each job: its bytes shuffled and read, and the
 * milliseconds of its statement.
 */
public final class CounterHook implements ExecuteWithHookContext {
  public static final String FILE_SETTING = "benchmark.counters";

  @Override
  public void run(HookContext context) throws IOException {
    for (TezTask job : Utilities.getTezTasks(context.getQueryPlan().getRootTasks())) {
      TezCounters counters = job.getTezCounters();
      if (counters != null) {
        // Before compression, and a broadcast counts once, however many tasks fetch it.
        long shuffled = counters.findCounter(TaskCounter.OUTPUT_BYTES).getValue();
        // Tez leaves its own counter of these at 0 in local mode.
        long read = CountedLocalFiles.takeBytesRead();
        long millis = System.currentTimeMillis() - context.getQueryPlan().getQueryStartTime();
        Files.writeString(
            Path.of(context.getConf().get(FILE_SETTING)),
            shuffled + " " + read + " " + millis + "\n",
            StandardOpenOption.APPEND);
      }
    }
  }
}
