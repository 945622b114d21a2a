package org.hivemerge.spark.jobs;

import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.hivemerge.core.columns.Key;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.sidetables.ErasedKeys;
import org.hivemerge.spark.acid.AcidRecords;
import org.hivemerge.spark.acid.SideTables;
import org.hivemerge.spark.acid.Writes;
import org.hivemerge.spark.acid.read.RowScan;
import org.hivemerge.spark.acid.read.Scans;
import org.hivemerge.spark.store.Frames;
import org.hivemerge.spark.store.Iterators;
import org.hivemerge.spark.values.PlainType;
import org.hivemerge.spark.values.ValueType;
import org.jspecify.annotations.Nullable;

/** A target's erased keys. It holds their digests in the driver's memory. */
final class ErasedList {
  private static final List<Column> COLUMNS =
      Arrays.asList(ErasedKeys.DIGEST, ErasedKeys.ERASED_AT);

  private final Request request;
  private final ErasedKeys erased;

  /** Those under the target's present name. */
  private final Set<String> own;

  /** Those from before a rename, each with the time of its erasure. */
  private final Map<String, @Nullable Object> former;

  ErasedList(Request request, ErasedKeys erased, Scans scans) {
    this.request = request;
    this.erased = erased;
    own = erased.exists() ? read(scans.of(erased.name())).keySet() : Collections.emptySet();
    former = erased.former().map(list -> read(scans.of(list))).orElse(Collections.emptyMap());
  }

  Set<String> digests() {
    Set<String> all = new HashSet<>(own);
    all.addAll(former.keySet());
    return all;
  }

  /**
   * Adds new digests, and copies those from before a rename, because a new table of the former name
   * must keep them out too.
   *
   * @param readmitted those that are not copied
   */
  void add(Set<String> digests, Set<String> readmitted, Key key, Writes writes) {
    Map<String, @Nullable Object> added = new HashMap<>(former);
    LocalDateTime now = LocalDateTime.now(ZoneOffset.UTC).truncatedTo(ChronoUnit.MILLIS);
    digests.forEach(digest -> added.putIfAbsent(digest, now));
    added.keySet().removeAll(own);
    added.keySet().removeAll(readmitted);
    if (added.isEmpty()) {
      return;
    }
    if (!erased.exists()) {
      new SideTables(request.settings).create(erased.definition(key));
    }
    AcidRecords list = writes.to(new KnownTables(request.settings).describe(erased.name()));
    List<@Nullable Object[]> rows = new ArrayList<>();
    added.forEach((digest, time) -> rows.add(new @Nullable Object[] {digest, time}));
    writes.add(Frames.context().parallelize(rows, 1).map(list::insertPlain));
  }

  private static Map<String, @Nullable Object> read(RowScan list) {
    Map<String, @Nullable Object> times = new HashMap<>();
    list.read(
            RowValues.schemaOf(COLUMNS),
            rows -> {
              PlainType time = (PlainType) ValueType.of(ErasedKeys.ERASED_AT);
              return Iterators.map(
                  rows,
                  row ->
                      new @Nullable Object[] {
                        String.valueOf(row.row().getUTF8String(0)),
                        time.plain(time.get(row.row(), 1))
                      });
            })
        .collect()
        .forEach(row -> times.put(String.valueOf(row[0]), row[1]));
    return times;
  }
}
