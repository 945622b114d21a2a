package org.hivemerge.spark.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.InternalRow;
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
  private final Batch batch;
  private final Carried carried;
  private final SourceRow source;
  private final List<Column> compared;
  private final List<Column> partitionColumns;
  private final boolean namesPartitions;

  SourceReader(Pass pass, SourceLayout layout) {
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
  static JavaRDD<byte[]> narrow(Pass pass, Source.Rows source) {
    SourceLayout layout = source.layout;
    return source.decoded.mapPartitionsWithIndex(
        (task, rows) -> {
          SourceReader reader = new SourceReader(pass, layout);
          long[] next = {RowAddress.address(task, 0, 0)};
          return Iterators.map(rows, row -> reader.narrow(row, next[0]++).pack());
        },
        false);
  }

  private KeyedRow narrow(InternalRow given, long address) {
    RowValues values = source.turnTo(given);
    NarrowRow<RowAddress> row = new NarrowRow<>(NarrowRow.Side.SOURCE);
    row.place = new RowAddress(address, new byte[0]);
    row.deletes = source.deletes();
    row.hash = hashOf(values);
    row.cells =
        values.carried(carried, column -> batch.absent().contains(column) || source.omits(column));
    row.unfitKey = values.hasUnfitKey();
    source.order(row, batch);
    row.loss = source.loss();
    if (namesPartitions && !row.deletes) {
      row.partition =
          String.join(PartitionNames.SEPARATOR, values.partitionTexts(partitionColumns));
    }
    return new KeyedRow(values.key(), row);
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
    String loss = narrow(given, 0).row.loss;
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
