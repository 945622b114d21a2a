package org.hivemerge.spark.jobs;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.hivemerge.core.columns.Key;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.spark.acid.read.Cursor;
import org.hivemerge.spark.acid.read.RowScan;
import org.hivemerge.spark.store.Iterators;
import org.hivemerge.spark.store.RowAddress;

/** Reads the digests of a table's keys: from a side table's column, or from the target's key. */
final class Digests implements Serializable {
  private static final long serialVersionUID = 1L;

  private final StructType columns;
  private final Reader reader;

  private Digests(StructType columns, Reader reader) {
    this.columns = columns;
    this.reader = reader;
  }

  static Digests in(String column) {
    return new Digests(
        new StructType().add(column, DataTypes.StringType),
        () -> row -> String.valueOf(row.getUTF8String(0)));
  }

  static Digests ofKey(TableSchema target, Key key) {
    String[] names = key.columns().stream().map(Column::name).toArray(String[]::new);
    return new Digests(
        RowValues.schemaOf(key.columns()),
        () -> {
          Key own = new Key(target, Arrays.asList(names));
          RowValues values = new RowValues(target, own).reading(own.columns());
          return row -> values.turnTo(row).key().digest();
        });
  }

  JavaRDD<RowAddress> rowsAmong(Broadcast<Set<String>> sought, RowScan table) {
    return table.read(columns, rows -> among(sought, rows, Cursor::place));
  }

  /** Takes a scan with one file in each task. */
  Set<String> partitionsHolding(Broadcast<Set<String>> sought, RowScan files) {
    return new TreeSet<>(
        files
            .read(
                columns,
                rows ->
                    (holdsAny(sought, rows)
                            ? Collections.singleton(rows.partition())
                            : Collections.<String>emptySet())
                        .iterator())
            .collect());
  }

  private boolean holdsAny(Broadcast<Set<String>> sought, Cursor file) {
    try {
      return among(sought, file, Cursor::partition).hasNext();
    } catch (RuntimeException unreadable) {
      // What a writer left halfway may hold anything, but a file that is cleaned away holds
      // nothing.
      return !(unreadable instanceof Refusal
          && ((Refusal) unreadable).code() == ErrorCode.MERGE_SNAPSHOT_GONE);
    }
  }

  private <T> Iterator<T> among(
      Broadcast<Set<String>> sought, Cursor rows, Function<Cursor, T> found) {
    Set<String> digests = sought.value();
    Function<InternalRow, String> digest = reader.inTask();
    return Iterators.map(
        rows, row -> digests.contains(digest.apply(row.row())) ? found.apply(row) : null);
  }

  private interface Reader extends Serializable {
    Function<InternalRow, String> inTask();
  }
}
