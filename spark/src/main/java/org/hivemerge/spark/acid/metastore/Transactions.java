package org.hivemerge.spark.acid.metastore;

import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.metastore.api.AbortTxnRequest;
import org.apache.hadoop.hive.metastore.api.AddDynamicPartitions;
import org.apache.hadoop.hive.metastore.api.AllocateTableWriteIdsRequest;
import org.apache.hadoop.hive.metastore.api.CommitTxnRequest;
import org.apache.hadoop.hive.metastore.api.CompactionRequest;
import org.apache.hadoop.hive.metastore.api.CompactionType;
import org.apache.hadoop.hive.metastore.api.DataOperationType;
import org.apache.hadoop.hive.metastore.api.GetOpenTxnsResponse;
import org.apache.hadoop.hive.metastore.api.GetValidWriteIdsRequest;
import org.apache.hadoop.hive.metastore.api.HeartbeatRequest;
import org.apache.hadoop.hive.metastore.api.NoSuchTxnException;
import org.apache.hadoop.hive.metastore.api.OpenTxnRequest;
import org.apache.hadoop.hive.metastore.api.ShowCompactRequest;
import org.apache.hadoop.hive.metastore.api.ShowCompactResponseElement;
import org.apache.hadoop.hive.metastore.api.TableValidWriteIds;
import org.apache.hadoop.hive.metastore.api.TxnAbortedException;
import org.apache.hadoop.hive.metastore.api.TxnType;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.ledger.CommittedIds;
import org.hivemerge.core.ledger.TransactionState;
import org.hivemerge.core.record.CompactionStates;
import org.hivemerge.core.schema.TableName;

/** The metastore's calls about transactions and write ids. */
public final class Transactions {
  private final Connections connections;

  Transactions(Connections connections) {
    this.connections = connections;
  }

  public long open(boolean isReadOnly) {
    OpenTxnRequest request = new OpenTxnRequest(1, connections.user(), Locks.HOST);
    request.setAgentInfo(Metastore.AGENT);
    request.setTxn_type(isReadOnly ? TxnType.READ_ONLY : TxnType.DEFAULT);
    return connections.ask(
        "open a transaction", client -> client.open_txns(request).getTxn_ids().get(0));
  }

  /**
   * On Derby, Hive 4.0.1 freezes if the newest transaction checks its lock while another one
   * commits. After this, no transaction that waits is the newest.
   */
  public void supersedeWaiters() {
    if (!connections.isHive3()) {
      commit(open(true));
    }
  }

  /** After how long without a heartbeat the metastore aborts a transaction. */
  public long timeoutMillis() {
    Configuration parser = new Configuration(false);
    parser.set(
        "timeout",
        connections.ask(
            "tell its timeout", client -> client.get_config_value("hive.txn.timeout", "300s")));
    return TimeUnit.SECONDS.toMillis(parser.getTimeDuration("timeout", 300, TimeUnit.SECONDS));
  }

  /** Returns false if the transaction is no longer open. */
  public boolean heartbeat(long transaction) {
    return stateOf(transaction) == TransactionState.OPEN;
  }

  /** Only the answer to a heartbeat tells a commit from an abort that has been cleaned up. */
  public TransactionState stateOf(long transaction) {
    HeartbeatRequest request = new HeartbeatRequest();
    request.setTxnid(transaction);
    return connections.ask(
        "take a heartbeat",
        client -> {
          try {
            client.heartbeat(request);
            return TransactionState.OPEN;
          } catch (TxnAbortedException e) {
            return TransactionState.ABORTED;
          } catch (NoSuchTxnException e) {
            return TransactionState.ofDeclined(String.valueOf(e.getMessage()));
          }
        });
  }

  public CommittedIds committed() {
    GetOpenTxnsResponse now =
        connections.ask("list transactions", client -> client.get_open_txns());
    return CommittedIds.of(now.getTxn_high_water_mark(), now.getOpen_txns(), now.getAbortedBits());
  }

  /** As they are now. */
  public CommittedIds writes(TableName table) {
    return writes(table, committed());
  }

  public CommittedIds writes(TableName table, CommittedIds transactions) {
    GetValidWriteIdsRequest request =
        new GetValidWriteIdsRequest(Collections.singletonList(table.toString()));
    request.setValidTxnList(transactions.asHiveSpellsThem());
    TableValidWriteIds writes =
        connections.ask(
            "list the writes of " + table,
            client -> client.get_valid_write_ids(request).getTblValidWriteIds().get(0));
    return CommittedIds.of(
        writes.getWriteIdHighWaterMark(), writes.getInvalidWriteIds(), writes.getAbortedBits());
  }

  /** A Hive 4 with metastore.txn.use.minhistorywriteid holds its cleaner back by these alone. */
  public void declareRead(long transaction, TableName table, CommittedIds writes) {
    if (!connections.isHive3()) {
      connections.tell(
          "note a read of " + table,
          client ->
              client.add_write_ids_to_min_history(
                  transaction, Collections.singletonMap(table.toString(), writes.lowestUnended())));
    }
  }

  public long allocateWriteId(long transaction, TableName table) {
    AllocateTableWriteIdsRequest request =
        new AllocateTableWriteIdsRequest(table.database(), table.table());
    request.setTxnIds(Collections.singletonList(transaction));
    return connections.ask(
        "give a write id for " + table,
        client -> client.allocate_table_write_ids(request).getTxnToWriteIds().get(0).getWriteId());
  }

  /**
   * Tells the metastore where the transaction writes. It then finds conflicts there, and remembers
   * an abort until the files are gone.
   */
  public void declareWrite(
      long transaction,
      HiveTable table,
      long writeId,
      Collection<String> partitions,
      boolean removesRows) {
    // The metastore takes only an UPDATE as a conflict with another writer's DELETE.
    DataOperationType operation = removesRows ? DataOperationType.UPDATE : DataOperationType.INSERT;
    TableName name = table.name();
    if (!table.isPartitioned()) {
      if (!partitions.isEmpty()) {
        new Locks(connections).declareWrite(transaction, name, operation);
      }
      return;
    }
    for (List<String> batch : Partitions.inBatches(partitions)) {
      AddDynamicPartitions request =
          new AddDynamicPartitions(transaction, writeId, name.database(), name.table(), batch);
      request.setOperationType(operation);
      connections.tell(
          "note a write to " + name,
          client -> {
            try {
              client.add_dynamic_partitions(request);
            } catch (NoSuchTxnException | TxnAbortedException e) {
              throw aborted(transaction, e);
            }
          });
    }
  }

  /** Throws MERGE_CONFLICT only if the transaction has certainly aborted. */
  public void commit(long transaction) {
    CommitTxnRequest request = new CommitTxnRequest(transaction);
    // By default, Hive 4 would trust the locks and look for no conflict.
    request.setExclWriteEnabled(false);
    AtomicInteger sent = new AtomicInteger();
    connections.tell(
        "commit",
        client -> {
          try {
            sent.incrementAndGet();
            client.commit_txn(request);
          } catch (TxnAbortedException e) {
            throw aborted(transaction, e);
          } catch (NoSuchTxnException e) {
            // The metastore forgets commits too, and an earlier attempt may have arrived.
            if (sent.get() > 1) {
              throw e;
            }
            throw aborted(transaction, e);
          }
        });
  }

  public void abort(long transaction) {
    connections.tell("abort", client -> client.abort_txn(new AbortTxnRequest(transaction)));
  }

  /** How many folders the compactor takes at once. */
  public int deltasPerSlice() {
    return Integer.parseInt(
        connections
            .ask(
                "tell its compactor's limit",
                client -> client.get_config_value("hive.compactor.max.num.delta", "500"))
            .trim());
  }

  /**
   * Returns false if the metastore is busy with an earlier request there, and has dropped this one.
   */
  public boolean requestCompaction(TableName table, String partition, boolean isMajor) {
    CompactionRequest request =
        new CompactionRequest(
            table.database(), table.table(), isMajor ? CompactionType.MAJOR : CompactionType.MINOR);
    if (!partition.equals(PartitionName.WHOLE_TABLE)) {
      request.setPartitionname(partition);
    }
    return connections.ask("compact " + table, client -> client.compact2(request).isAccepted());
  }

  public CompactionStates compactionStates(TableName table) {
    ShowCompactRequest request = new ShowCompactRequest();
    request.setDbName(table.database());
    request.setTbName(table.table());
    CompactionStates states = new CompactionStates(table);
    for (ShowCompactResponseElement listed :
        connections.ask(
            "show its compactions", client -> client.show_compact(request).getCompacts())) {
      states.add(
          listed.getId(),
          new TableName(listed.getDbname(), listed.getTablename()),
          listed.getPartitionname(),
          listed.getState());
    }
    return states;
  }

  /** Tells whether anything in the metastore listens to {@link WriteEvents}. */
  public boolean haveListeners() {
    return Stream.of(
            "hive.metastore.transactional.event.listeners", "hive.metastore.event.listeners")
        .anyMatch(
            setting ->
                !connections
                    .ask("name its listeners", client -> client.get_config_value(setting, ""))
                    .trim()
                    .isEmpty());
  }

  static Refusal aborted(long transaction, Exception answer) {
    return Refusal.of(
        ErrorCode.MERGE_CONFLICT,
        "The metastore aborted transaction "
            + transaction
            + ", and nothing was written. Run the statement again. The metastore said: "
            + answer.getMessage(),
        answer);
  }
}
