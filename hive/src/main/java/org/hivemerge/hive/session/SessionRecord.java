package org.hivemerge.hive.session;

import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.metastore.api.EnvironmentContext;
import org.apache.hadoop.hive.metastore.api.ShowCompactResponseElement;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.hivemerge.core.record.CompactionStates;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.ledger.files.RecordFolder;

/**
 * A target's record in a Hive session. The server may write it with its own rights, so it asks for
 * the user's first: whoever may change the rows may change the record.
 */
public final class SessionRecord extends RecordFolder {
  private final SessionState session;
  private final TableName target;

  /** Takes a table that the user may describe. */
  public SessionRecord(SessionState session, TableName target) {
    super(Objects.requireNonNull(HiveTables.find(target)).getPath(), session.getConf());
    this.session = session;
    this.target = target;
  }

  @Override
  public void update(UnaryOperator<String> change) {
    requireChange();
    super.update(change);
  }

  @Override
  public List<String> partitions() {
    return Objects.requireNonNull(HiveTables.find(target)).isPartitioned()
        ? HiveTables.partitionNames(target)
        : Collections.emptyList();
  }

  @Override
  protected Collection<Path> partitionFolders() {
    return HiveTables.ask(
        "list the partitions of " + target,
        hive -> HiveTables.foldersOf(hive.getTable(target.database(), target.table()), hive));
  }

  @Override
  protected CompactionStates compactionStates() {
    CompactionStates states = new CompactionStates(target);
    for (ShowCompactResponseElement listed :
        HiveTables.ask(
            "list the compactions", hive -> hive.getMSC().showCompactions().getCompacts())) {
      states.add(
          listed.getId(),
          new TableName(listed.getDbname(), listed.getTablename()),
          listed.getPartitionname(),
          listed.getState());
    }
    return states;
  }

  @Override
  public boolean countsAlterAsWrite() {
    return SessionServer.ALTER_IS_WRITE;
  }

  /** A statement would need the table's owner, and would wait for all its readers. */
  @Override
  public void setProperties(Map<String, String> properties) {
    requireChange();
    EnvironmentContext context = new EnvironmentContext();
    context.putToProperties("DO_NOT_UPDATE_STATS", "true");
    for (Table table : HiveTables.fresh(target)) {
      properties.forEach(table::putToParameters);
      HiveTables.run(
          "list the side tables in the properties of " + target,
          hive ->
              hive.getMSC()
                  .alter_table_with_environmentContext(
                      target.database(), target.table(), table, context));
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
