package org.hivemerge.spark.acid.read;

import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.hivemerge.core.acid.Snapshot;
import org.hivemerge.core.ledger.CommittedIds;
import org.hivemerge.spark.acid.files.Lister;
import org.hivemerge.spark.acid.files.Listing;
import org.hivemerge.spark.acid.files.PartitionFiles;
import org.hivemerge.spark.acid.metastore.ConnectorOptions;
import org.hivemerge.spark.acid.metastore.HiveTable;
import org.hivemerge.spark.acid.metastore.Partitions;
import org.hivemerge.spark.acid.transaction.AcidTransaction;
import org.hivemerge.spark.acid.transaction.Statement;

/** A table's partitions and its snapshot, in a transaction that keeps the cleaner from them. */
public final class LockedTable {
  final ConnectorOptions settings;
  final AcidTransaction transaction;
  final HiveTable table;
  final List<String> allPartitions;
  final List<String> wantedPartitions;
  final Snapshot snapshot;

  public LockedTable(ConnectorOptions settings, AcidTransaction transaction, HiveTable table) {
    this(settings, transaction, table, partition -> true);
  }

  /** Takes a test of the partitions' names. */
  public LockedTable(
      ConnectorOptions settings,
      AcidTransaction transaction,
      HiveTable table,
      Predicate<String> isWanted) {
    this.settings = settings;
    this.transaction = transaction;
    this.table = table;
    // The partitions are named only once the table is locked.
    transaction.read(settings, table);
    allPartitions = settings.metastore().partitions().names(table);
    wantedPartitions = allPartitions.stream().filter(isWanted).collect(Collectors.toList());
    snapshot = transaction.read(settings, table, wantedPartitions);
  }

  /** Plans a scan in the statement's transaction, which must still be open afterwards. */
  static <T> T plan(
      ConnectorOptions settings,
      HiveTable table,
      Predicate<String> isWanted,
      Function<LockedTable, T> planning) {
    return Statement.read(
        settings.metastore(),
        transaction -> {
          T planned = planning.apply(new LockedTable(settings, transaction, table, isWanted));
          transaction.requireOpen();
          return planned;
        });
  }

  /** Those of the wanted partitions, as the snapshot has them. */
  List<Split> splits(Lister.Purpose purpose, Split.Sizes sizes) {
    Partitions calls = settings.metastore().partitions();
    List<PartitionFiles> listing =
        Listing.of(
            calls.locations(table, wantedPartitions), settings.hadoopConf(), snapshot, purpose);
    return Split.plan(listing, snapshot.writes(), CommittedIds.NONE, Split.Rows.ALL, sizes);
  }
}
