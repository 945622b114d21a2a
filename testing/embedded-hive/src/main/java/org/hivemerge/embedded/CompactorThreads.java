package org.hivemerge.embedded;

import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configurable;
import org.apache.hadoop.conf.Configuration;

/** Hive's own worker, cleaner and initiator, which only a metastore of its own would start. */
public final class CompactorThreads {
  /** The setting that asks for the worker and the cleaner. */
  public static final String ASKED = "hive_merge.embedded.compactor";

  /** The same for the initiator, without which nothing is compacted unless it is requested. */
  public static final String WITH_INITIATOR = "hive_merge.embedded.initiator";

  private CompactorThreads() {}

  /** Runs in the server's process. Each thread gets settings of its own, which it changes. */
  static void startIfAsked(Class<?> confType) throws ReflectiveOperationException {
    for (String name : Arrays.asList("Worker", "Cleaner", "Initiator")) {
      Configuration conf = (Configuration) confType.getConstructor().newInstance();
      if (conf.getBoolean(name.equals("Initiator") ? WITH_INITIATOR : ASKED, false)) {
        Thread thread =
            Class.forName("org.apache.hadoop.hive.ql.txn.compactor." + name)
                .asSubclass(Thread.class)
                .getConstructor()
                .newInstance();
        tune(conf);
        ((Configurable) thread).setConf(conf);
        for (Method init : thread.getClass().getDeclaredMethods()) {
          if (init.getName().equals("init")) {
            // Each flag says not to stop. Hive 3 takes two.
            init.invoke(
                thread,
                Stream.generate(AtomicBoolean::new).limit(init.getParameterCount()).toArray());
          }
        }
        thread.start();
      }
    }
  }

  /** Each acts within seconds instead of minutes. */
  private static void tune(Configuration conf) {
    conf.set("hive.compactor.check.interval", "10s");
    conf.set("hive.compactor.worker.sleep.time", "1s");
    conf.set("hive.compactor.cleaner.run.interval", "1s");
    conf.set("hive.compactor.cleaner.retention.time.seconds", "0s");
    conf.set("hive.compactor.gather.stats", "false");
    conf.set("mapreduce.client.completion.pollinterval", "50");
    conf.set("mapreduce.jobtracker.staging.root.dir", conf.get("hadoop.tmp.dir"));
  }
}
