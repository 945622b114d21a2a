package org.hivemerge.spark.jobs;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import org.apache.spark.api.java.JavaSparkContext;
import org.hivemerge.core.columns.Key;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.sidetables.ErasedKeys;
import org.hivemerge.core.values.PlainCasts;
import org.hivemerge.spark.store.Frames;
import org.hivemerge.spark.store.Iterators;
import org.hivemerge.spark.store.RowAddress;
import org.hivemerge.spark.store.RowWrite;
import org.hivemerge.spark.store.Transaction;
import org.hivemerge.spark.values.PlainType;
import org.hivemerge.spark.values.ValueType;
import org.jspecify.annotations.Nullable;

/** A target's erased keys, and what a job changes of them. It holds them in the driver's memory. */
final class ErasedList {
  private final JobSession session;
  private final PendingWrites writes;
  private final ErasedKeys erased;
  private final Key key;

  /** The digest, the time and the place of each row under the target's present name. */
  private final List<@Nullable Object[]> own;

  private final Set<String> digests = new HashSet<>();
  private final Map<String, @Nullable Object> added = new HashMap<>();
  private final List<RowAddress> removed = new ArrayList<>();
  private boolean exists;

  ErasedList(JobSession session, PendingWrites writes, ErasedKeys erased, Key key) {
    this.session = session;
    this.writes = writes;
    this.erased = erased;
    this.key = key;
    exists = erased.exists();
    own = exists ? read(session.transaction(), erased.name()) : Collections.emptyList();
    own.forEach(row -> digests.add(String.valueOf(row[0])));
  }

  /** The time of each key's first erasure, by its digest. */
  static Map<String, String> timesIn(Transaction tables, ErasedKeys erased) {
    Map<String, String> times = new HashMap<>();
    for (TableName list : erased.lists()) {
      for (@Nullable Object[] row : read(tables, list)) {
        Object time = row[1];
        times.merge(
            String.valueOf(row[0]),
            time == null ? "" : PlainCasts.print(time),
            BinaryOperator.minBy(Comparator.naturalOrder()));
      }
    }
    return times;
  }

  Set<String> digests() {
    return new HashSet<>(digests);
  }

  void inherit() {
    read(session.transaction(), erased.former().get())
        .forEach(row -> add(String.valueOf(row[0]), row[1]));
    plan();
  }

  void add(Collection<String> listed, Instant now) {
    listed.forEach(digest -> add(digest, LocalDateTime.ofInstant(now, ZoneOffset.UTC)));
    plan();
  }

  void remove(Set<String> listed) {
    added.keySet().removeAll(listed);
    own.stream()
        .filter(row -> listed.contains(String.valueOf(row[0])))
        .forEach(row -> removed.add((RowAddress) row[2]));
    replace();
  }

  private void add(String digest, @Nullable Object time) {
    if (digests.add(digest)) {
      added.put(digest, time);
    }
  }

  private void plan() {
    if (!exists) {
      session.transaction().create(erased.definition(key));
      exists = true;
    }
    if (!added.isEmpty()) {
      replace();
    }
  }

  private void replace() {
    List<@Nullable Object[]> rows = new ArrayList<>();
    added.forEach((digest, time) -> rows.add(new @Nullable Object[] {digest, time}));
    JavaSparkContext spark = Frames.context();
    writes.replace(
        erased.name(),
        writes
            .inserts(erased.name(), spark.parallelize(rows, 1))
            .union(spark.parallelize(removed, 1).map(RowWrite::delete)));
  }

  private static List<@Nullable Object[]> read(Transaction tables, TableName list) {
    return tables
        .scan(list, null)
        .read(
            RowValues.schemaOf(Arrays.asList(ErasedKeys.DIGEST, ErasedKeys.ERASED_AT)),
            rows -> {
              PlainType time = (PlainType) ValueType.of(ErasedKeys.ERASED_AT);
              return Iterators.map(
                  rows,
                  row ->
                      new @Nullable Object[] {
                        String.valueOf(row.row().getUTF8String(0)),
                        time.plain(time.get(row.row(), 1)),
                        row.place()
                      });
            })
        .collect();
  }
}
