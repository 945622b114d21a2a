package org.hivemerge.spark.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.hivemerge.core.columns.Batch;
import org.hivemerge.core.columns.Carried;
import org.hivemerge.core.columns.Target;
import org.hivemerge.core.hash.RowEncoder;
import org.hivemerge.core.jobs.PartitionNames;
import org.hivemerge.core.jobs.Pass;
import org.hivemerge.core.rules.NarrowRow;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.spark.store.Iterators;
import org.hivemerge.spark.store.RowAddress;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a merge's source rows down to narrow ones, and gives the wide values of those that are
 * written.
 */
final class SourceReader {
  private final Pass pass;
  private final Batch batch;
  private final Carried carried;
  private final SourceRow source;
  private final List<Column> compared;
  private final List<Column> partitionColumns;
  private final boolean namesPartitions;
  private @Nullable VectorHashes hashes;
  private long address;

  SourceReader(Pass pass, SourceLayout layout) {
    this.pass = pass;
    batch = pass.batch().get();
    carried = pass.stored.carried;
    Target target = pass.target;
    source = SourceRow.of(batch, layout);
    compared = target.compared();
    partitionColumns = target.table().partitionColumns();
    namesPartitions =
        partitionColumns.stream().anyMatch(column -> column.type().kind() == ColumnType.Kind.TEXT);
  }

  /** Gives packed {@link KeyedRow}s. */
  static JavaRDD<byte[]> narrow(Pass pass, SourceRows source) {
    SourceLayout layout = source.layout;
    return source.reads.mapPartitionsWithIndex(
        (task, reads) -> new SourceReader(pass, layout).narrow(reads, task), false);
  }

  private Iterator<byte[]> narrow(Iterator<?> reads, int task) {
    address = RowAddress.address(task, 0, 0);
    Deque<KeyedRow> ready = new ArrayDeque<>();
    return Iterators.from(
        () -> {
          while (ready.isEmpty() && reads.hasNext()) {
            Object read = reads.next();
            if (read instanceof ColumnarBatch) {
              narrow((ColumnarBatch) read, ready);
            } else {
              ready.add(placed(narrow((InternalRow) read)));
            }
          }
          return ready.isEmpty() ? null : ready.remove().pack();
        });
  }

  private void narrow(ColumnarBatch rows, Deque<KeyedRow> ready) {
    if (hashes == null) {
      hashes = new VectorHashes(pass, source.layout);
    }
    for (int i = 0; i < rows.numRows(); i++) {
      KeyedRow keyed = withoutHash(hashes.source, rows.getRow(i));
      keyed.row.hash = hashes.of(rows, i);
      ready.add(
          placed(keyed.row.hash == null || keyed.row.deletes ? narrow(rows.getRow(i)) : keyed));
    }
  }

  private KeyedRow narrow(InternalRow given) {
    KeyedRow keyed = withoutHash(source, given);
    keyed.row.hash = hashOf(source.values);
    return keyed;
  }

  private KeyedRow withoutHash(SourceRow reader, InternalRow given) {
    RowValues values = reader.turnTo(given);
    NarrowRow<RowAddress> row = new NarrowRow<>(NarrowRow.Side.SOURCE);
    row.deletes = reader.deletes();
    row.cells =
        values.carried(carried, column -> batch.absent().contains(column) || reader.omits(column));
    row.unfitKey = values.hasUnfitKey();
    reader.order(row, batch);
    row.loss = reader.loss();
    if (namesPartitions && !row.deletes) {
      row.partition =
          String.join(PartitionNames.SEPARATOR, values.partitionTexts(partitionColumns));
    }
    return new KeyedRow(values.key(), row);
  }

  private KeyedRow placed(KeyedRow next) {
    next.row.place = new RowAddress(address++, new byte[0]);
    return next;
  }

  /**
   * A file may have been written over, or two attempts at a task may each have kept their own
   * answer.
   */
  RowValues fetch(InternalRow given, KeyedEdit keyed) {
    RowValues values = source.turnTo(given);
    if (!Objects.equals(keyed.edit.hash, hashOf(values))
        || !keyed.key.hasDigestOf(values.digest())) {
      throw batch.changed();
    }
    return values;
  }

  /** The values of a row of the table of rejected rows, in its order. */
  @Nullable Object[] rejected(
      InternalRow given, KeyedEdit rejection, String fingerprint, String writer) {
    fetch(given, rejection);
    String loss = narrow(given).row.loss;
    String json = source.json();
    RowEncoder digest = new RowEncoder();
    digest.startRow();
    Stream.of(fingerprint, json)
        .map(text -> text.getBytes(UTF_8))
        .forEach(text -> digest.putText(text, text.length));
    return new @Nullable Object[] {
      rejection.edit.order,
      loss,
      json,
      LocalDateTime.ofInstant(batch.options().start(), ZoneOffset.UTC),
      writer,
      rejection.key.digest(),
      digest.hash128()
    };
  }

  private long hashOf(RowValues values) {
    return source.deletes() ? values.hashOfDelete() : values.hash(compared);
  }
}
