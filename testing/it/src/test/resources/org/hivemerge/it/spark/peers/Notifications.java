package org.hivemerge.it.spark.peers;

import java.lang.reflect.Method;
import java.sql.Connection;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.NotificationEvent;
import org.apache.hadoop.hive.metastore.api.TxnType;
import org.apache.hadoop.hive.metastore.events.AbortTxnEvent;
import org.apache.hadoop.hive.metastore.events.CommitTxnEvent;
import org.apache.hadoop.hive.metastore.events.ListenerEvent;
import org.apache.hadoop.hive.metastore.messaging.EventMessage;
import org.apache.hadoop.hive.metastore.messaging.MessageBuilder;
import org.apache.hadoop.hive.metastore.messaging.MessageFactory;
import org.apache.hadoop.hive.metastore.tools.SQLGenerator;
import org.apache.hive.hcatalog.listener.DbNotificationListener;

/** Hive 4.2's listener, but with the messages for a commit and an abort that Hive 4.0 has. */
public final class Notifications extends DbNotificationListener {
  public Notifications(Configuration conf) throws MetaException {
    super(conf);
  }

  @Override
  public void onCommitTxn(CommitTxnEvent commit, Connection database, SQLGenerator sql) {
    if (commit.getTxnType() != TxnType.READ_ONLY) {
      log(MessageBuilder.getInstance().buildCommitTxnMessage(commit.getTxnId()), commit, database, sql);
    }
  }

  @Override
  public void onAbortTxn(AbortTxnEvent abort, Connection database, SQLGenerator sql) {
    if (abort.getTxnType() != TxnType.READ_ONLY) {
      log(MessageBuilder.getInstance().buildAbortTxnMessage(abort.getTxnId(), abort.getDbsUpdated()), abort, database, sql);
    }
  }

  private void log(EventMessage message, ListenerEvent cause, Connection database, SQLGenerator sql) {
    NotificationEvent event = new NotificationEvent(0, (int) (System.currentTimeMillis() / 1000), message.getEventType().toString(),
        MessageFactory.getDefaultInstance(getConf()).getSerializer().serialize(message));
    try {
      Method add = DbNotificationListener.class.getDeclaredMethod("addNotificationLog", NotificationEvent.class, ListenerEvent.class, Connection.class, SQLGenerator.class);
      add.setAccessible(true);
      add.invoke(this, event, cause, database, sql);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }
}
