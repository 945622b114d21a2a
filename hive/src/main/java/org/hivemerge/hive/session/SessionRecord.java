package org.hivemerge.hive.session;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.metastore.IMetaStoreClient;
import org.apache.hadoop.hive.metastore.api.EnvironmentContext;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.ql.metadata.Hive;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.apache.thrift.TException;
import org.hivemerge.core.record.RecordStore;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.ledger.files.RecordFolder;

/**
 * A target's record in a Hive session. The server may write it with its own rights, so it asks for
 * the user's first: whoever may change the rows may change the record.
 */
public final class SessionRecord extends RecordFolder {
  private final SessionState session;
  private final TableName target;
  private final boolean countsAlterAsWrite;

  private SessionRecord(
      SessionState session, TableName target, Path folder, boolean countsAlterAsWrite) {
    super(folder, session.getConf());
    this.session = session;
    this.target = target;
    this.countsAlterAsWrite = countsAlterAsWrite;
  }

  /** Takes a table that the user may describe. */
  public static RecordStore of(SessionState session, TableName target, boolean countsAlterAsWrite) {
    return new SessionRecord(
        session,
        target,
        Objects.requireNonNull(HiveTables.find(target)).getPath(),
        countsAlterAsWrite);
  }

  @Override
  public void update(UnaryOperator<String> change) {
    requireChange();
    super.update(change);
  }

  @Override
  public List<String> partitions() {
    try {
      return Objects.requireNonNull(HiveTables.find(target)).isPartitioned()
          ? Hive.get().getMSC().listPartitionNames(target.database(), target.table(), (short) -1)
          : Collections.emptyList();
    } catch (HiveException | TException e) {
      throw new SessionException("list the partitions of " + target, e);
    }
  }

  @Override
  public boolean countsAlterAsWrite() {
    return countsAlterAsWrite;
  }

  /** A statement would need the table's owner, and would wait for all its readers. */
  @Override
  public void setProperties(Map<String, String> properties) {
    requireChange();
    try {
      IMetaStoreClient metastore = Hive.get().getMSC();
      // Hive 4 answers a second getTable in one statement from its cache.
      for (Table table :
          metastore.getTableObjectsByName(
              target.database(), Collections.singletonList(target.table()))) {
        properties.forEach(table::putToParameters);
        EnvironmentContext context = new EnvironmentContext();
        context.putToProperties("DO_NOT_UPDATE_STATS", "true");
        metastore.alter_table_with_environmentContext(
            target.database(), target.table(), table, context);
      }
    } catch (HiveException | TException e) {
      throw new SessionException("list the side tables in the properties of " + target, e);
    }
  }

  @Override
  public String user() {
    return String.valueOf(session.getUserName());
  }

  /** A temporary table is the user's own, whichever table it hides. */
  private void requireChange() {
    if (!Objects.requireNonNull(HiveTables.find(target)).isTemporary()) {
      Rights.requireChange(session, target);
    }
  }
}
