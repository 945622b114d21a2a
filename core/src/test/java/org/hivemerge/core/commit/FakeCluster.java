package org.hivemerge.core.commit;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.ledger.CommitLog;
import org.hivemerge.core.ledger.CommittedIds;
import org.hivemerge.core.ledger.StepField;
import org.hivemerge.core.ledger.StepRecord;
import org.hivemerge.core.ledger.StepRecords;
import org.hivemerge.core.ledger.StepState;
import org.hivemerge.core.ledger.TransactionState;
import org.hivemerge.core.schema.TableName;

/** A metastore and a ledger in memory, with the rules that the protocol relies on. */
final class FakeCluster implements CommitLog, StepRecords {
  private final List<Txn> transactions = new ArrayList<>();
  private final Map<String, StepRecord> records = new HashMap<>();

  /** The ledger fails when it is asked to publish this state. */
  StepState failsToRecord;

  final class Txn implements OpenTransaction {
    private final TableName table;
    private TransactionState state = TransactionState.OPEN;
    private CommittedIds visible;
    private boolean leased;

    private Txn(TableName table) {
      this.table = table;
      takeSnapshot();
    }

    void takeSnapshot() {
      visible = writes(table);
    }

    /** FORGOTTEN stands for an abort that has been cleaned, or a commit that changed no row. */
    void end(TransactionState how) {
      state = how;
    }

    boolean isOpen() {
      return state == TransactionState.OPEN;
    }

    @Override
    public long id() {
      return transactions.indexOf(this) + 1L;
    }

    @Override
    public String snapshot() {
      return visible.toString();
    }

    @Override
    public String queryId() {
      return "query " + id();
    }

    @Override
    public CommittedIds visibleWrites(TableName written) {
      return visible;
    }

    @Override
    public boolean takeLease(Write write) {
      if (writersOf(table).stream().anyMatch(other -> other.leased && other.isOpen())) {
        throw Refusal.of(ErrorCode.MERGE_CONFLICT, "Another merge is writing " + table);
      }
      leased = true;
      return true;
    }
  }

  Txn begin(TableName table) {
    Txn transaction = new Txn(table);
    transactions.add(transaction);
    return transaction;
  }

  void commitTo(TableName table) {
    begin(table).end(TransactionState.COMMITTED);
  }

  @Override
  public TransactionState stateOf(long transaction) {
    return transactions.get((int) transaction - 1).state;
  }

  @Override
  public CommittedIds writes(TableName table) {

    List<Txn> writers = writersOf(table);
    Set<Long> open = new HashSet<>();
    Set<Long> aborted = new HashSet<>();
    for (int i = 0; i < writers.size(); i++) {
      if (writers.get(i).isOpen()) {
        open.add(i + 1L);
      } else if (writers.get(i).state == TransactionState.ABORTED) {
        aborted.add(i + 1L);
      }
    }
    return new CommittedIds(writers.size(), open, aborted);
  }

  @Override
  public String howToEnd(long transaction) {
    return "End it.";
  }

  @Override
  public void requireWritable() {}

  @Override
  public StepRecord last(String run, String step) {
    return records.getOrDefault(run + step, StepRecord.blank(run, step));
  }

  @Override
  public List<StepRecord> stepsOf(String run) {
    return records.values().stream().filter(record -> record.run().equals(run)).toList();
  }

  @Override
  public boolean publish(StepRecord record) {
    if (failsToRecord != null && record.is(failsToRecord)) {
      throw Refusal.of(ErrorCode.MERGE_BAD_LEDGER, "The disk is full.");
    }
    if (last(record.run(), record.step()).number(StepField.RECORD_NUMBER)
        >= record.number(StepField.RECORD_NUMBER)) {
      return false;
    }
    records.put(record.run() + record.step(), record);
    return true;
  }

  @Override
  public String howToSettle(StepRecord step) {
    return "Settle it.";
  }

  private List<Txn> writersOf(TableName table) {
    return transactions.stream().filter(transaction -> transaction.table.equals(table)).toList();
  }
}
