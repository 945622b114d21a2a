package org.hivemerge.spark.jobs;

import java.time.Instant;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.api.java.JavaRDD;
import org.hivemerge.core.commit.Write;
import org.hivemerge.core.findings.EditKind;
import org.hivemerge.core.jobs.Erasure;
import org.hivemerge.core.jobs.ErasureSearch;
import org.hivemerge.core.jobs.Pipeline;
import org.hivemerge.core.rules.EraseRule;
import org.hivemerge.core.rules.NarrowRow.Side;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.spark.store.Frames;
import org.hivemerge.spark.store.RowWrites;
import org.hivemerge.spark.store.TableScan;
import org.jspecify.annotations.Nullable;

/** Erases the keys of a {@link KeyList}. */
final class SparkEraser implements Pipeline.Eraser {
  private final JobSession session;
  private final Request request;
  private final Erasure erasure;
  private final PendingWrites writes;
  private final ErasedList erased;

  /** Each table that may hold something of a key. */
  private final Map<Side, TableName> tables = new EnumMap<>(Side.class);

  private JavaRDD<byte[]> listed = Frames.context().emptyRDD();
  private @Nullable Comparison found;
  private Set<String> reported = Collections.emptySet();

  SparkEraser(JobSession session, Erasure erasure, PendingWrites writes, ErasedList erased) {
    this.session = session;
    this.erasure = erasure;
    this.writes = writes;
    this.erased = erased;
    request = session.request;
    tables.put(Side.TARGET, erasure.target());
    if (erasure.memory().exists()) {
      tables.put(Side.EVENTS, erasure.memory().name());
    }
    if (erasure.rejected().exists()) {
      tables.put(Side.REJECTED, erasure.rejected().name());
    }
  }

  @Override
  public void readList() {
    listed = request.source.keep(new KeyList(session, erasure).toErase());
  }

  @Override
  public void lookUp() {
    long rows = listed.count();
    KeyFilter keys = KeyFilter.of(listed, rows);
    JavaRDD<byte[]> sides = listed;
    if (rows > 0) {
      for (Map.Entry<Side, TableName> table : tables.entrySet()) {
        sides = sides.union(read(table.getKey(), table.getValue(), keys));
      }
      for (TableName list : erasure.erased().lists()) {
        sides = sides.union(read(Side.ERASED, list, keys));
      }
    }
    found = Comparison.byKey(request, EraseRule.describe(), erasure.key(), sides);
    session.findings().addAll(found.findings);
  }

  /** Spark goes by file rights alone. */
  @Override
  public void requireRights() {}

  @Override
  public void suppress(Instant now) {
    erased.add(digests(), now);
  }

  @Override
  public void delete(Side side, TableName table, long rows) {
    if (side == Side.ERASED) {
      erased.remove(digests());
    } else if (rows > 0 || !session.transaction().commitsAtOnce()) {
      // Without locks, only a commit stops a merge that is about to write such a key there.
      EditKind kind =
          side == Side.TARGET
              ? EditKind.REMOVE
              : side == Side.EVENTS ? EditKind.FORGET : EditKind.DISCARD;
      writes.add(
          side == Side.TARGET ? Write.Kind.TARGET : Write.Kind.SIDE_TABLE,
          table,
          new RowWrites(Objects.requireNonNull(found).deletes(kind)));
    }
  }

  @Override
  public void searchForListed() {
    reported =
        new HashSet<>(
            new KeyList(session, erasure)
                .toReportOn()
                .map(packed -> KeyedRow.keyIn(packed).digest())
                .collect());
  }

  Map<String, Object> receipt(ErasureSearch search) {
    Map<String, String> times = ErasedList.timesIn(session.transaction(), search.erased());
    return search.receipt(
        reported.stream()
            .map(digest -> times.getOrDefault(digest, ""))
            .collect(Collectors.toList()),
        search.isNeeded()
            ? new DiskSearch(search, session.transaction(), reported).places()
            : Collections.emptyList(),
        session.start());
  }

  @Override
  public long compact() {
    // The job's own view of the tables lacks a list that it has made.
    ErasureSearch search = new ErasureSearch(erasure.target(), request.store.tables());
    return search.isNeeded()
        ? request.store.readAnew(later -> new DiskSearch(search, later, erased.digests()).purge())
        : 0;
  }

  private Set<String> digests() {
    return new HashSet<>(
        Objects.requireNonNull(found)
            .only(EditKind.LIST)
            .map(packed -> KeyedEdit.unpack(packed).key.digest())
            .collect());
  }

  private JavaRDD<byte[]> read(Side side, TableName table, KeyFilter keys) {
    TableScan scan = session.transaction().scan(table, null);
    return side == Side.REJECTED && erasure.searchesSideTables()
        ? SideReader.rejectedRows(scan, erasure.key().columns(), keys)
        : SideReader.digests(side, digestsIn(side), scan, keys);
  }

  private Digests digestsIn(Side side) {
    if (side == Side.TARGET) {
      return Digests.ofKey(erasure.targetSchema(), erasure.key());
    }
    return side == Side.ERASED ? Digests.OF_ERASED : Digests.OF_SIDE_TABLE;
  }
}
