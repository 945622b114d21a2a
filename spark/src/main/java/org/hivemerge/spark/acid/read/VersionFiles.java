package org.hivemerge.spark.acid.read;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.hivemerge.core.acid.AcidFolder;
import org.hivemerge.core.acid.Snapshot;
import org.hivemerge.core.acid.WriteHistory;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.hash.Digest;
import org.hivemerge.core.ledger.CommittedIds;
import org.hivemerge.spark.acid.files.DataFile;
import org.hivemerge.spark.acid.files.EmptyWrites;
import org.hivemerge.spark.acid.files.Lister;
import org.hivemerge.spark.acid.files.Listing;
import org.hivemerge.spark.acid.files.PartitionFiles;
import org.hivemerge.spark.acid.files.RowTotals;
import org.hivemerge.spark.acid.metastore.ConnectorOptions;
import org.hivemerge.spark.acid.metastore.HiveTable;

/**
 * The files of a table from one version to another. It refuses versions whose files may be gone.
 */
final class VersionFiles {
  private final ConnectorOptions settings;
  private final HiveTable table;
  private final WriteHistory history;
  private final long first;
  private final long last;
  private final CommittedIds earlier;
  private final Snapshot later;
  private final Map<String, String> locations;
  private final List<PartitionFiles> listing;

  /** Those of all partitions, whereas the listing has only the wanted ones. */
  final List<AcidFolder> folders;

  VersionFiles(LockedTable locked, long first, long last) {
    settings = locked.settings;
    table = locked.table;
    this.first = first;
    this.last = last;
    history = new WriteHistory(table.name(), locked.snapshot);
    earlier = history.at(first).writes();
    later = history.at(last).withoutBasesAfter(first);
    locations = settings.metastore().partitions().locations(table, locked.allPartitions);
    listing =
        new ArrayList<>(
            Listing.of(locations, settings.hadoopConf(), later, Lister.Purpose.ROWS_WITH_IDS));
    folders =
        listing.stream().flatMap(files -> files.folders().stream()).collect(Collectors.toList());
    Set<String> wanted = new HashSet<>(locked.wantedPartitions);
    listing.removeIf(files -> !wanted.contains(files.partition));
  }

  /** It stays the same for a version until one of its partitions is dropped or truncated. */
  String partitionsAt(long version) {
    return Digest.of(
        listing.stream()
            .filter(
                files ->
                    history.hadBeenWritten(version, files.folders())
                        || files.rows.stream().anyMatch(file -> file.lastWrite == 0))
            .map(files -> files.partition + "\n")
            .sorted()
            .collect(Collectors.joining()));
  }

  /** For a reader that has noted {@link #partitionsAt} when that version was new. */
  void requirePartitions(long version, String noted) {
    if (!settings.ignoresDroppedPartitions() && !noted.equals(partitionsAt(version))) {
      requireFiles();
      throw history.gone(version, "The table was truncated, or has lost a partition", last);
    }
  }

  /** For any other, who can go only by the writes that have left no files. */
  void requireAllPartitions() {
    if (!table.isPartitioned() || settings.ignoresDroppedPartitions()) {
      return;
    }
    if (settings.metastore().isHive3()) {
      throw Refusal.of(
          ErrorCode.MERGE_VERSION_GONE,
          "Hive 3 leaves no trace when it drops or truncates a partition, so a version of "
              + table
              + " could lack rows. If that does not matter, set the option dropped_partitions to ignore.");
    }
    history.requireAllPartitions(
        first, folders, new EmptyWrites(table, settings.hadoopConf()).all());
  }

  /** Those of the last version, which must be the first too. Takes what they are to be read as. */
  List<Split> rows(Split.Rows kind, Split.Sizes sizes) {
    requireFiles();
    history.requireUntruncated(first, folders);
    return Split.plan(listing, later.writes(), later.writes().upTo(-1), kind, sizes);
  }

  List<Split> changes() {
    history.requireUntruncated(first, folders);
    return changesOfKnownPartitions();
  }

  /** The same for a reader that has called {@link #requirePartitions}. */
  List<Split> changesOfKnownPartitions() {
    requireFiles();
    List<Split> splits = plan(Split.Rows.ADDED, (files, file) -> file.lastWrite > first);
    splits.addAll(
        plan(
            Split.Rows.DELETED,
            (files, file) ->
                file.firstWrite <= first
                    && files.deletes.stream()
                        .anyMatch(
                            deletes -> deletes.lastWrite > first && deletes.mayDeleteFrom(file))));
    return splits;
  }

  private void requireFiles() {
    for (PartitionFiles files : listing) {
      history.requireUnmerged(
          first, files.folders(), !table.isInsertOnly(), base -> isIntact(files.partition, base));
      // In an insert-only table, a compaction can have mixed the writes around either version.
      history.requireUnmerged(last, files.folders(), !table.isInsertOnly(), base -> true);
    }
  }

  private boolean isIntact(String partition, AcidFolder base) {
    Configuration conf = settings.hadoopConf();
    Function<Snapshot, PartitionFiles> list =
        snapshot ->
            new Lister(conf, snapshot, Lister.Purpose.ROWS_WITH_IDS)
                .list(partition, Objects.requireNonNull(locations.get(partition)));
    Snapshot then = history.at(base.lastWrite());
    return RowTotals.areEqual(list.apply(then.withoutBasesAfter(first)), list.apply(then), conf);
  }

  private List<Split> plan(Split.Rows kind, BiPredicate<PartitionFiles, DataFile> isWanted) {
    return Split.plan(
        listing.stream()
            .map(files -> files.only(file -> isWanted.test(files, file)))
            .collect(Collectors.toList()),
        later.writes(),
        earlier,
        kind,
        Split.Sizes.ofSession());
  }
}
