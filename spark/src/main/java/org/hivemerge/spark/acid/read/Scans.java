package org.hivemerge.spark.acid.read;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.spark.acid.metastore.ConnectorOptions;
import org.hivemerge.spark.acid.metastore.HiveTable;
import org.hivemerge.spark.acid.transaction.AcidTransaction;

/** The scans of one job. It lists each table's files once, so a row keeps its address. */
public final class Scans {
  private final ConnectorOptions settings;
  private final AcidTransaction transaction;
  private final Function<TableName, HiveTable> describe;
  private final Map<TableName, HiveTable> described = new HashMap<>();
  private final Map<TableName, RowScan> whole = new HashMap<>();
  private final Map<TableName, RowScan> confined = new HashMap<>();

  public Scans(
      ConnectorOptions settings,
      AcidTransaction transaction,
      Function<TableName, HiveTable> describe) {
    this.settings = settings;
    this.transaction = transaction;
    this.describe = describe;
  }

  /** Takes a table that is described already, so that its scans see the same columns. */
  public void use(HiveTable table) {
    described.put(table.name(), table);
  }

  /** Takes a test of the partitions' names. */
  public void confine(TableName table, Predicate<String> isWanted) {
    confined.put(table, RowScan.of(settings, transaction, descriptionOf(table), isWanted));
  }

  /** Leaves out the partitions that are not wanted. */
  public RowScan of(TableName table) {
    RowScan scan = confined.get(table);
    return scan == null ? ofAllPartitions(table) : scan;
  }

  public RowScan ofAllPartitions(TableName table) {
    return whole.computeIfAbsent(
        table, name -> RowScan.of(settings, transaction, descriptionOf(name)));
  }

  private HiveTable descriptionOf(TableName table) {
    return described.computeIfAbsent(table, describe);
  }
}
