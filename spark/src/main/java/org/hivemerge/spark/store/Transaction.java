package org.hivemerge.spark.store;

import java.io.Serializable;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.hivemerge.core.commit.OpenTransaction;
import org.hivemerge.core.ledger.CommittedIds;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.sidetables.Definition;
import org.jspecify.annotations.Nullable;

/**
 * One job's view of a {@link Store}. Its scans see one moment, and its definitions change at once.
 */
public interface Transaction {
  /** Gives a task a test of rows that start with the columns which were asked for. */
  interface RowTest extends Serializable {
    Predicate<InternalRow> inTask();
  }

  /** Returns false if the commit of {@link Store#begin}'s micro-batch has happened before. */
  boolean isNewBatch(boolean isInLedger);

  CommittedIds seenWrites(TableName table);

  /** Takes a test of a partition's values, or null for all partitions. */
  TableScan scan(TableName table, @Nullable Predicate<InternalRow> partitions);

  /** The same for an earlier version. It is refused if the store no longer has all its rows. */
  TableScan scanVersion(TableName table, long version);

  /** Refuses a table or a new column that it could not write as the table's other engines would. */
  void requireWritable(TableName table, boolean addsRows, List<StructField> newColumns);

  void create(Definition table);

  void addColumns(TableName table, List<StructField> columns);

  void setProperties(TableName table, Map<String, String> properties);

  void drop(TableName table);

  /** If so, it takes one call of commit. Otherwise it takes one for each table. */
  boolean commitsAtOnce();

  /**
   * The claim comes once the rows are ready and nothing has changed yet, and may refuse. A row may
   * be among the deletes twice. Each table gets a new version, even if it has no changes.
   */
  void commit(Map<TableName, RowWrites> changes, Consumer<OpenTransaction> claim);

  /** How many of a table's writes are this transaction's. */
  long ownWrites(TableName table);

  /** The number of its write to a table, or null if it has changed no row there. */
  @Nullable Long writeIdOf(TableName table);

  /** Those of the files that it has written, in bytes. */
  LongSummaryStatistics fileSizes();

  /**
   * Has the files rewritten that still hold such deleted rows, and returns the number of requests.
   */
  long purge(TableName table, StructType columns, RowTest isErased);

  /** Names the places whose files hold such a row, be it deleted or not. */
  Set<String> placesHolding(TableName table, StructType columns, RowTest isSought);

  /** The folders with data that lie within a table's own, and are no part of it. */
  Set<String> strayFolders(TableName table);

  /** Comes once the job is complete, with its record. */
  default void finish() {}

  /** Gives up whatever is not committed. */
  void end();
}
