package org.hivemerge.sandbox;

import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configurable;
import org.apache.hadoop.conf.Configuration;

/**
 * Hive's own worker, cleaner, initiator and housekeeper, which only a metastore of its own would
 * start.
 */
public final class CompactorThreads {
  /** The setting that asks for all but the initiator. */
  public static final String ASKED = "hive_merge.embedded.compactor";

  /** The same for the initiator, without which nothing is compacted unless it is requested. */
  public static final String WITH_INITIATOR = "hive_merge.embedded.initiator";

  private static final long HOUSEKEEPING_SECONDS = 10;

  private CompactorThreads() {}

  /** Runs in the server's process. Each thread gets settings of its own, which it changes. */
  static void startIfAsked(HiveRelease release, Class<?> confType)
      throws ReflectiveOperationException {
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
    Configuration conf = (Configuration) confType.getConstructor().newInstance();
    if (conf.getBoolean(ASKED, false)) {
      startHousekeeper(release, conf);
    }
  }

  /**
   * On Derby, the commit of Hive 4's worker can lose a deadlock with the cleaner. Its transaction
   * then stays open, and holds the cleaner off until the housekeeper aborts it.
   */
  @SuppressWarnings("FutureReturnValueIgnored") // The housekeeper logs its own errors.
  private static void startHousekeeper(HiveRelease release, Configuration conf)
      throws ReflectiveOperationException {
    Runnable housekeeper =
        Class.forName(
                "org.apache.hadoop.hive.metastore.txn."
                    + (release == HiveRelease.HIVE3 ? "" : "service.")
                    + "AcidHouseKeeperService")
            .asSubclass(Runnable.class)
            .getConstructor()
            .newInstance();
    ((Configurable) housekeeper).setConf(conf);
    Executors.newSingleThreadScheduledExecutor()
        .scheduleWithFixedDelay(
            housekeeper, HOUSEKEEPING_SECONDS, HOUSEKEEPING_SECONDS, TimeUnit.SECONDS);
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
