package org.hivemerge.embedded;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.hadoop.conf.Configurable;
import org.apache.hadoop.conf.Configuration;

/** Hive 4's own worker and cleaner, which only a metastore of its own would start. */
final class CompactorThreads {
  /** The setting that asks for them. */
  static final String ASKED = "hive_merge.embedded.compactor";

  private CompactorThreads() {}

  /** Runs in the server's process. Each thread gets settings of its own, which it changes. */
  static void startIfAsked(Class<?> confType) throws ReflectiveOperationException {
    for (String name : Arrays.asList("Worker", "Cleaner")) {
      Configuration conf = (Configuration) confType.getConstructor().newInstance();
      if (conf.getBoolean(ASKED, false)) {
        Thread thread =
            Class.forName("org.apache.hadoop.hive.ql.txn.compactor." + name)
                .asSubclass(Thread.class)
                .getConstructor()
                .newInstance();
        tune(conf);
        ((Configurable) thread).setConf(conf);
        thread
            .getClass()
            .getMethod("init", AtomicBoolean.class)
            .invoke(thread, new AtomicBoolean(false));
        thread.start();
      }
    }
  }

  /** Each request is carried out within seconds. Nothing is compacted without one. */
  private static void tune(Configuration conf) {
    conf.set("hive.compactor.worker.sleep.time", "1s");
    conf.set("hive.compactor.cleaner.run.interval", "1s");
    conf.set("hive.compactor.cleaner.retention.time.seconds", "0s");
    conf.set("hive.compactor.gather.stats", "false");
    conf.set("mapreduce.client.completion.pollinterval", "50");
    conf.set("mapreduce.jobtracker.staging.root.dir", conf.get("hadoop.tmp.dir"));
  }
}
