package org.hivemerge.spark.store;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.hivemerge.core.ledger.CommitLog;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.record.RecordStore;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;
import org.jspecify.annotations.Nullable;

/** Where a job's tables live. It is all that the jobs know of a table format, and holds no rule. */
public interface Store {
  /** Each call starts anew, with the tables as they are by then. */
  KnownTables tables();

  CommitLog commitLog();

  RecordStore recordOf(TableName table);

  /** For the ledger's files. */
  Configuration hadoopConf();

  String user();

  /** Tells whether the tables' other engines print the DECIMAL 1.50 as such, and not as 1.5. */
  boolean printsScale();

  /** Those of its tables that a query reads. */
  Set<TableName> tablesIn(LogicalPlan query);

  /**
   * Keeps other jobs from the tables, and sees all that has committed by then.
   *
   * @param written the target and then its side tables, which need not exist
   * @param batch one that the commit is to note as done
   */
  Transaction begin(List<TableName> written, Set<TableName> read, @Nullable MicroBatch batch);

  /** Takes a table that {@code init} has designed. */
  void create(TableSchema table);

  /**
   * Asks for a rewrite of each partition that has gathered clutter.
   *
   * @param wait how long to wait for them all, or zero if not at all
   */
  List<Compaction> compact(List<TableName> tables, boolean isMajor, Duration wait);

  /**
   * Makes its target a copy of a table in another store, or brings that copy up to date.
   *
   * @param verifies false to compare them only where the changes are not known
   * @param isDryRun true to compare them and no more
   */
  default List<CopiedPartition> copy(Original original, boolean verifies, boolean isDryRun) {
    throw Option.TARGET.refuse(
        "must name a table in one of Iceberg's catalogs, as in ice.dw.customer.");
  }

  /** For a job that writes nothing. */
  <T> T read(Function<Transaction, T> job);

  /** The same for a look at what a job's own transaction has committed. */
  <T> T readAnew(Function<Transaction, T> job);
}
