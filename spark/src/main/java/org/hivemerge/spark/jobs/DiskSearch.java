package org.hivemerge.spark.jobs;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.catalyst.InternalRow;
import org.hivemerge.core.jobs.ErasureSearch;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.spark.store.Frames;
import org.hivemerge.spark.store.Transaction;

/**
 * Looks for some keys in the files of a target and its side tables, where no query sees all rows.
 */
final class DiskSearch {
  private final ErasureSearch sought;
  private final Transaction tables;
  private final Broadcast<Set<String>> digests;

  DiskSearch(ErasureSearch sought, Transaction tables, Set<String> digests) {
    this.sought = sought;
    this.tables = tables;
    this.digests = Frames.context().broadcast(new HashSet<>(digests));
  }

  /** Has the files rewritten that hide such a key, and returns the number of requests. */
  long purge() {
    long requests = 0;
    for (TableName table : sought.tables()) {
      Transaction.RowTest isErased = hasKey(table);
      Transaction.RowTest isKeyless = isKeyless();
      requests +=
          sought.rejected().equals(Optional.of(table))
              ? tables.purge(
                  table, RejectedRow.COLUMNS, () -> isErased.inTask().or(isKeyless.inTask()))
              : tables.purge(table, digestsIn(table).columns, isErased);
    }
    return requests;
  }

  /** The places that hold one of the keys, and then those that could. */
  List<String> places() {
    Set<String> places = new TreeSet<>();
    Set<String> doubts = new TreeSet<>();
    for (TableName table : sought.tables()) {
      places.addAll(tables.placesHolding(table, digestsIn(table).columns, hasKey(table)));
      tables.strayFolders(table).forEach(folder -> doubts.add(ErasureSearch.unchecked(folder)));
    }
    sought
        .rejected()
        .ifPresent(
            table ->
                tables
                    .placesHolding(table, RejectedRow.COLUMNS, isKeyless())
                    .forEach(place -> doubts.add(ErasureSearch.withKeylessRows(place))));
    return Stream.concat(places.stream(), doubts.stream()).collect(Collectors.toList());
  }

  private Transaction.RowTest hasKey(TableName table) {
    Digests stored = digestsIn(table);
    Broadcast<Set<String>> shared = digests;
    return () -> {
      Set<String> keys = shared.value();
      Function<InternalRow, RowKey> keyOf = stored.inTask();
      return row -> keys.contains(keyOf.apply(row).digest());
    };
  }

  private Transaction.RowTest isKeyless() {
    List<Column> key = sought.key().columns();
    return () -> row -> new RejectedRow(row, key).lacksKey;
  }

  private Digests digestsIn(TableName table) {
    return table.equals(sought.target())
        ? Digests.ofKey(sought.targetSchema(), sought.key())
        : Digests.OF_SIDE_TABLE;
  }
}
