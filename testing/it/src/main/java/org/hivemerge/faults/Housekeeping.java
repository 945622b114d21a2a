package org.hivemerge.faults;

import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.txn.TxnStore;
import org.apache.hadoop.hive.metastore.txn.TxnUtils;

/** Does at once what a metastore's background threads do in minutes. */
final class Housekeeping {
  private Housekeeping() {}

  static void run(String chore, HiveConf session)
      throws ReflectiveOperationException, InterruptedException, MetaException, SQLException {
    // Hive leaves the transactions of the last second alone.
    Thread.sleep(1100);
    HiveConf conf = new HiveConf(session);
    if (chore.equals("COMPACT")) {
      Compactor.work(conf);
      return;
    }
    if (chore.equals("CLEAN") || chore.equals("CLEAN_ONCE")) {
      Compactor.clean(conf, chore.equals("CLEAN"));
      return;
    }
    conf.set("metastore.txn.timeout", "1s");
    TxnStore store = TxnUtils.getTxnStore(conf);
    if (chore.equals("TIME_OUT")) {
      store.performTimeOuts();
      return;
    }
    if (chore.equals("CLEAN_ABORTS")) {
      // The step that the cleaner takes when it has deleted an aborted write's files.
      try (Connection derby =
              DriverManager.getConnection(conf.get("javax.jdo.option.ConnectionURL"));
          Statement statement = derby.createStatement()) {
        statement.execute(
            "DELETE FROM TXN_COMPONENTS WHERE TC_TXNID IN (SELECT TXN_ID FROM TXNS WHERE TXN_STATE = 'a')");
      }
    }
    for (Method method : TxnStore.class.getMethods()) {
      // The name goes on differently in each release.
      if (method.getName().startsWith("cleanEmptyAborted")) {
        method.invoke(store);
      }
    }
  }
}
