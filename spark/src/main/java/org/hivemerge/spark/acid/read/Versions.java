package org.hivemerge.spark.acid.read;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.hivemerge.core.acid.AcidFolder;
import org.hivemerge.core.acid.Snapshot;
import org.hivemerge.core.acid.WriteHistory;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.ledger.CommittedIds;
import org.hivemerge.spark.acid.files.DataFile;
import org.hivemerge.spark.acid.files.EmptyWrites;
import org.hivemerge.spark.acid.files.Lister;
import org.hivemerge.spark.acid.files.Listing;
import org.hivemerge.spark.acid.files.PartitionFiles;
import org.hivemerge.spark.acid.metastore.ConnectorOptions;
import org.hivemerge.spark.acid.metastore.HiveTable;
import org.hivemerge.spark.acid.metastore.Partitions;
import org.jspecify.annotations.Nullable;

/** Which state of a table a scan reads, or between which two states it reads the changes. */
public final class Versions implements Serializable {
  public static final Versions LATEST = new Versions(null, null);

  private static final long serialVersionUID = 1L;
  private static final String AS_OF = "versionAsOf";
  private static final String FROM = "from_version";
  private static final String TO = "to_version";

  private final @Nullable Long from;
  private final @Nullable Long to;

  private Versions(@Nullable Long from, @Nullable Long to) {
    this.from = from;
    this.to = to;
  }

  public static Versions asOf(String version) {
    return new Versions(null, parse("VERSION AS OF", version));
  }

  /** Takes its own options out of a map that ignores letter case. */
  public static Versions takeFrom(Map<String, String> options) {
    Long asOf = parse(AS_OF, options.remove(AS_OF));
    Long from = parse(FROM, options.remove(FROM));
    Long to = parse(TO, options.remove(TO));
    if (from == null ? to != null : asOf != null) {
      throw Refusal.of(
          ErrorCode.MERGE_BAD_OPTION,
          String.format(
              "Give %s to read a version, or %s and perhaps %s to read changes.", AS_OF, FROM, TO));
    }
    if (from != null && to != null && to < from) {
      throw ConnectorOptions.bad(TO, to.toString(), "a version from " + from + " on");
    }
    return from == null && asOf == null ? LATEST : new Versions(from, from == null ? asOf : to);
  }

  /** A catalog's table has its columns before it sees the options, and must not ignore them. */
  public static void refuseChangesIn(CaseInsensitiveStringMap options) {
    if (options.containsKey(FROM) || options.containsKey(TO)) {
      throw Refusal.of(
          ErrorCode.MERGE_BAD_OPTION,
          "Only format(\"hive-acid\") with the option table reads changes. Use that with load().");
    }
  }

  public boolean isLatest() {
    return from == null && to == null;
  }

  public boolean areChanges() {
    return from != null;
  }

  /** Plans the splits of these partitions, or refuses a version whose files may be gone. */
  List<Split> splits(
      ConnectorOptions settings, ReadPlan plan, Snapshot now, List<String> partitions) {
    HiveTable table = plan.table;
    WriteHistory history = new WriteHistory(table.name(), now);
    long last = to == null ? now.writes().latestVersion() : to;
    long first = from == null ? last : from;
    CommittedIds earlier = history.at(first).writes();
    Snapshot later = history.at(last);
    Partitions calls = settings.metastore().partitions();
    List<PartitionFiles> listing =
        new ArrayList<>(
            Listing.of(
                calls.locations(table, calls.names(table)),
                settings.hadoopConf(),
                later,
                Lister.Purpose.ROWS_WITH_IDS));
    List<AcidFolder> folders =
        listing.stream().flatMap(files -> files.folders().stream()).collect(Collectors.toList());
    Set<String> wanted = new HashSet<>(partitions);
    listing.removeIf(files -> !wanted.contains(files.partition));
    listing.forEach(
        files -> history.requireUnmerged(first, files.folders(), !table.isInsertOnly()));
    if (table.isPartitioned() && !settings.ignoresDroppedPartitions()) {
      requireTraces(settings, table);
      history.requireAllPartitions(
          first, folders, new EmptyWrites(table, settings.hadoopConf()).all());
    }
    history.requireUntruncated(first, folders);
    // In an insert-only table, a compaction can have mixed the writes around either version.
    listing.forEach(files -> history.requireUnmerged(last, files.folders(), !table.isInsertOnly()));
    Split.Sizes sizes = Split.Sizes.ofSession();
    if (from == null) {
      return Split.plan(listing, later.writes(), sizes);
    }
    List<Split> splits =
        Split.plan(
            only(listing, (files, file) -> file.lastWrite > first),
            later.writes(),
            earlier,
            Split.Rows.ADDED,
            sizes);
    splits.addAll(
        Split.plan(
            only(
                listing,
                (files, file) ->
                    file.firstWrite <= first
                        && files.deletes.stream()
                            .anyMatch(
                                deletes ->
                                    deletes.lastWrite > first && deletes.mayDeleteFrom(file))),
            later.writes(),
            earlier,
            Split.Rows.DELETED,
            sizes));
    return splits;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Versions
        && Objects.equals(from, ((Versions) other).from)
        && Objects.equals(to, ((Versions) other).to);
  }

  @Override
  public int hashCode() {
    return Objects.hash(from, to);
  }

  private static void requireTraces(ConnectorOptions settings, HiveTable table) {
    if (settings.metastore().isHive3()) {
      throw Refusal.of(
          ErrorCode.MERGE_VERSION_GONE,
          "Hive 3 leaves no trace when it drops or truncates a partition, so a version of "
              + table
              + " could lack rows. If that does not matter, set the option dropped_partitions to ignore.");
    }
  }

  private static List<PartitionFiles> only(
      List<PartitionFiles> listing, BiPredicate<PartitionFiles, DataFile> isWanted) {
    return listing.stream()
        .map(files -> files.only(file -> isWanted.test(files, file)))
        .collect(Collectors.toList());
  }

  private static @Nullable Long parse(String option, @Nullable String text) {
    if (text != null && !text.trim().matches("\\d{1,18}")) {
      throw ConnectorOptions.bad(option, text, "a write id, such as 7");
    }
    return text == null ? null : Long.valueOf(text.trim());
  }
}
