package org.hivemerge.faults;

import java.lang.reflect.Method;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configurable;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.ShowCompactRequest;
import org.apache.hadoop.hive.metastore.txn.TxnStore;
import org.apache.hadoop.hive.metastore.txn.TxnUtils;

/** Runs Hive's own worker or cleaner until no request waits for it. */
final class Compactor {
  private static final int MOST_ROUNDS = 500;

  private Compactor() {}

  static void work(HiveConf conf)
      throws ReflectiveOperationException, InterruptedException, MetaException {
    conf.set("hive.compactor.gather.stats", "false");
    conf.set("hive.mr.compactor.gather.stats", "false");
    conf.set("mapreduce.client.completion.pollinterval", "50");
    conf.set("mapreduce.jobtracker.staging.root.dir", conf.get("hadoop.tmp.dir"));
    runWhile("initiated", "Worker", conf);
  }

  static void clean(HiveConf conf, boolean untilDone)
      throws ReflectiveOperationException, InterruptedException, MetaException {
    conf.set("hive.compactor.cleaner.retention.time.seconds", "0s");
    if (untilDone) {
      runWhile("ready for cleaning", "Cleaner", conf);
    } else {
      runRound("Cleaner", conf);
    }
  }

  private static void runWhile(String state, String type, HiveConf conf)
      throws ReflectiveOperationException, InterruptedException, MetaException {
    TxnStore store = TxnUtils.getTxnStore(conf);
    for (int round = 0;
        store.showCompact(new ShowCompactRequest()).getCompacts().stream()
            .anyMatch(request -> request.getState().equals(state));
        round++) {
      if (round == MOST_ROUNDS) {
        throw new IllegalStateException("A compaction stays " + state);
      }
      runRound(type, conf);
    }
  }

  private static void runRound(String type, HiveConf conf)
      throws ReflectiveOperationException, InterruptedException {
    Thread thread =
        Class.forName("org.apache.hadoop.hive.ql.txn.compactor." + type)
            .asSubclass(Thread.class)
            .getConstructor()
            .newInstance();
    // On a thread of its own, because it closes that thread's metastore client.
    FutureTask<Boolean> once = new FutureTask<>(() -> runOnce(thread, new HiveConf(conf)));
    new Thread(once).start();
    try {
      once.get();
    } catch (ExecutionException e) {
      throw new IllegalStateException(e);
    }
  }

  private static boolean runOnce(Runnable compactor, HiveConf conf)
      throws ReflectiveOperationException {
    ((Configurable) compactor).setConf(conf);
    for (Method init : compactor.getClass().getDeclaredMethods()) {
      if (init.getName().equals("init")) {
        // Each flag says to stop after one round. Hive 3 takes two.
        init.invoke(
            compactor,
            Stream.generate(() -> new AtomicBoolean(true))
                .limit(init.getParameterCount())
                .toArray());
      }
    }
    compactor.run();
    return true;
  }
}
