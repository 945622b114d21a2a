package org.hivemerge.spark.acid.table;

import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.catalog.StagedTable;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.types.StructType;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.spark.acid.metastore.ConnectorOptions;
import org.hivemerge.spark.acid.metastore.HiveTable;
import org.hivemerge.spark.acid.metastore.Locks;
import org.hivemerge.spark.acid.metastore.Tables;
import org.hivemerge.spark.acid.metastore.Transactions;
import org.hivemerge.spark.acid.plans.CachedPlans;
import org.hivemerge.spark.acid.transaction.AcidTransaction;
import org.hivemerge.spark.acid.transaction.Intent;

/** Replaces a table. The new one is filled under another name, so a failed query harms nothing. */
public final class Successor {
  /** So many tables of one name, one after the other, have different write ids. */
  private static final int DISTINCT_WRITES = 50;

  private final ConnectorOptions settings;
  private final Tables tables;
  private final HiveTable old;
  private final String id = UUID.randomUUID().toString().replace("-", "");

  public Successor(ConnectorOptions settings, HiveTable old) {
    this.settings = settings;
    this.old = old;
    tables = settings.metastore().tables();
    old.requireChangeable();
  }

  public StagedTable stage(StructType schema, Transform[] layout, Map<String, String> properties) {
    return new Definitions(settings)
        .create(beside("new"), schema, layout, properties, this::takeOver)
        .orElseThrow(() -> new IllegalStateException(beside("new") + " exists"));
  }

  private void takeOver(HiveTable filled) {
    TableName name = old.name();
    List<TableName> sideTables;
    AcidTransaction transaction = Intent.toRedefine(old, Locks.Mode.EXCLUSIVE).begin(settings);
    try {
      outdateCachedResults(filled.name());
      sideTables = tables.sideTablesOf(name).droppedWithTarget();
      rename(name, beside("old"));
      try {
        rename(filled.name(), name);
      } catch (RuntimeException e) {
        rename(beside("old"), name);
        throw e;
      }
      tables.drop(beside("old"), Tables.Files.TRASH);
    } finally {
      transaction.end();
    }
    new Definitions(settings).dropIfPresent(sideTables, Tables.Files.TRASH);
    CachedPlans.refresh(SparkSession.active(), settings.metastore(), name);
  }

  /**
   * Hive answers a query from its cache if the table of that name has the same write ids as before.
   */
  private void outdateCachedResults(TableName filled) {
    Transactions calls = settings.metastore().transactions();
    long wanted = calls.writes(old.name()).latestVersion() % DISTINCT_WRITES + 1;
    for (long write = calls.writes(filled).latestVersion(); write < wanted; ) {
      long transaction = calls.open(false);
      write = calls.allocateWriteId(transaction, filled);
      calls.commit(transaction);
    }
  }

  private void rename(TableName from, TableName to) {
    tables.alter(from, edit -> edit.renameTo(to));
  }

  private TableName beside(String role) {
    return new TableName(old.name().database(), "hive_merge_" + role + "_" + id);
  }
}
