package org.hivemerge.spark.acid.transaction;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerApplicationEnd;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionEnd;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.spark.acid.metastore.Metastore;
import org.hivemerge.spark.acid.plans.PlannedTable;
import org.hivemerge.spark.store.JobExecution;

/**
 * The transactions of one SQL execution. Spark tells a data source of no statement's start or end,
 * so the first scan or write begins one, and Spark's listener bus ends it.
 */
public final class Statement {
  private static final long NO_EXECUTION = -1;
  private static final Map<Long, Statement> RUNNING = new ConcurrentHashMap<>();
  private static final Map<SparkContext, Ends> LISTENERS = new WeakHashMap<>();

  private final long execution;
  private final List<AcidTransaction> transactions = new CopyOnWriteArrayList<>();

  private Statement(long execution) {
    this.execution = execution;
  }

  /** Plans a scan in the statement's transaction, so that all its scans see one moment. */
  public static <T> T read(Metastore metastore, Function<AcidTransaction, T> planning) {
    // Spark runs parts of a write, such as filling a cache, as executions of their own.
    Optional<AcidTransaction> write =
        enclosing().stream()
            .map(statement -> statement.first(metastore).orElse(null))
            .filter(
                transaction ->
                    transaction != null && transaction.isOpen() && !transaction.isReadOnly())
            .findFirst();
    Statement current = current();
    AcidTransaction transaction = write.orElseGet(() -> current.firstOrNew(metastore));
    try {
      return planning.apply(transaction);
    } finally {
      // An RDD is planned outside any statement, and nothing would tell when it is done.
      if (current.execution == NO_EXECUTION && !write.isPresent()) {
        transaction.end();
      }
    }
  }

  /** Reads in a transaction of its own, which has a newer snapshot than the statement's. */
  public static <T> T readAnew(Metastore metastore, Function<AcidTransaction, T> reading) {
    AcidTransaction transaction = current().open(metastore, true);
    try {
      return reading.apply(transaction);
    } finally {
      transaction.end();
    }
  }

  static Statement current() {
    long execution = executionIn(SQLExecution.EXECUTION_ID_KEY());
    if (execution == NO_EXECUTION || SQLExecution.getQueryExecution(execution) == null) {
      return new Statement(NO_EXECUTION);
    }
    listenTo(SparkSession.active().sparkContext());
    RUNNING.values().removeIf(Statement::isDone);
    return RUNNING.computeIfAbsent(execution, Statement::new);
  }

  Optional<AcidTransaction> first(Metastore metastore) {
    // Even one that has ended: a second would give the statement a second snapshot.
    return transactions.stream().filter(transaction -> transaction.isOf(metastore)).findFirst();
  }

  AcidTransaction open(Metastore metastore, boolean isReadOnly) {
    AcidTransaction transaction = new AcidTransaction(metastore, isReadOnly, this);
    transactions.add(transaction);
    return transaction;
  }

  /** The transactional tables that Spark's plan names. */
  Set<TableName> plannedTables(Metastore metastore) {
    QueryExecution plan =
        execution == NO_EXECUTION ? null : SQLExecution.getQueryExecution(execution);
    return plan == null ? Collections.emptySet() : PlannedTable.namesIn(plan.analyzed(), metastore);
  }

  /**
   * Ends the reads around a transaction that hold a table for which it waits, such as those of a
   * stream around its foreachBatch. They could not end before it does.
   */
  void endReadsOf(Set<TableName> tables) {
    List<AcidTransaction> around = new ArrayList<>(transactions);
    enclosing().forEach(outer -> around.addAll(outer.transactions));
    around.stream()
        .filter(other -> other.isReadOnly() && other.holdsAny(tables))
        .forEach(AcidTransaction::end);
  }

  /** A write that begins again has planned no scan yet. */
  void forget(AcidTransaction transaction) {
    transaction.end();
    transactions.remove(transaction);
  }

  private synchronized AcidTransaction firstOrNew(Metastore metastore) {
    return first(metastore).orElseGet(() -> open(metastore, true));
  }

  /** The heartbeat asks this too, because Spark drops events when its bus is full. */
  boolean isOver() {
    return execution != NO_EXECUTION && SQLExecution.getQueryExecution(execution) == null;
  }

  private boolean isDone() {
    return isOver() && transactions.stream().noneMatch(AcidTransaction::isOpen);
  }

  private void release() {
    transactions.forEach(transaction -> transaction.heartbeat().release());
  }

  /** That of the running job, and the outermost one. */
  private static List<Statement> enclosing() {
    return Stream.of(JobExecution.ID_KEY, SQLExecution.EXECUTION_ROOT_ID_KEY())
        .map(property -> RUNNING.get(executionIn(property)))
        .filter(Objects::nonNull)
        .collect(Collectors.toList());
  }

  private static long executionIn(String property) {
    String id = SparkSession.active().sparkContext().getLocalProperty(property);
    return id == null ? NO_EXECUTION : Long.parseLong(id);
  }

  private static synchronized void listenTo(SparkContext spark) {
    if (!LISTENERS.containsKey(spark)) {
      Ends listener = new Ends();
      spark.addSparkListener(listener);
      LISTENERS.put(spark, listener);
    }
  }

  /** Some failures, such as a MERGE that matches a row twice, never reach the write's abort. */
  private static final class Ends extends SparkListener {
    @Override
    public void onOtherEvent(SparkListenerEvent event) {
      if (event instanceof SparkListenerSQLExecutionEnd) {
        Statement ended = RUNNING.get(((SparkListenerSQLExecutionEnd) event).executionId());
        if (ended != null) {
          ended.release();
        }
      }
    }

    @Override
    public void onApplicationEnd(SparkListenerApplicationEnd end) {
      RUNNING.values().forEach(Statement::release);
      for (Statement statement : RUNNING.values()) {
        statement.transactions.forEach(transaction -> transaction.heartbeat().awaitEnd());
      }
    }
  }
}
