package org.hivemerge.spark.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.hivemerge.core.columns.Target;
import org.hivemerge.core.hash.RowEncoder;
import org.hivemerge.core.jobs.Merge;
import org.hivemerge.core.jobs.PartitionNames;
import org.hivemerge.core.rows.NarrowRow;
import org.hivemerge.core.rows.RowEdit;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.spark.store.RowAddress;

/**
 * Cuts a merge's source rows down to narrow ones, and gives the wide values of those that are
 * written.
 */
public final class SourceReader {
  private final Merge merge;
  private final SourceRow source;
  private final List<Column> compared;
  private final List<Column> partitionColumns;
  private final boolean namesPartitions;

  public SourceReader(Merge merge, SourceLayout layout) {
    this.merge = merge;
    Target target = merge.target();
    source = SourceRow.of(merge, layout);
    compared = target.compared();
    partitionColumns = target.table().partitionColumns();
    namesPartitions =
        partitionColumns.stream().anyMatch(column -> column.type().kind() == ColumnType.Kind.TEXT);
  }

  public KeyedRow narrow(byte[] bytes, long address) {
    RowValues values = source.turnTo(bytes);
    NarrowRow<RowAddress> row = new NarrowRow<>(NarrowRow.Side.SOURCE, new RowAddress(address));
    row.deletes = source.deletes();
    row.hash = hashOf(values);
    row.cells = values.carried(merge.carried(), source::omits);
    row.unfitKey = values.hasUnfitKey();
    source.order(row, merge);
    row.loss = source.loss();
    if (namesPartitions && !row.deletes) {
      row.partition =
          String.join(PartitionNames.SEPARATOR, values.partitionTexts(partitionColumns));
    }
    return new KeyedRow(values.key(), row);
  }

  /** Two attempts at a task may each have kept their own answer of the source. */
  public RowValues fetch(byte[] bytes, RowEdit<RowAddress> change) {
    RowValues values = source.turnTo(bytes);
    if (!Objects.equals(change.hash, hashOf(values))) {
      throw merge.sourceChanged();
    }
    return values;
  }

  /** The values of a row of the table of rejected rows, in its order. */
  public Object[] rejected(byte[] bytes, KeyedChange rejection, String fingerprint, String writer) {
    fetch(bytes, rejection.change);
    String loss = narrow(bytes, 0).row.loss;
    String json = source.json();
    RowEncoder digest = new RowEncoder();
    digest.startRow();
    Stream.of(fingerprint, json)
        .map(text -> text.getBytes(UTF_8))
        .forEach(text -> digest.putText(text, text.length));
    return new Object[] {
      rejection.change.order,
      loss,
      json,
      LocalDateTime.ofInstant(merge.options().start(), ZoneOffset.UTC),
      writer,
      rejection.key.digest(),
      digest.hash128()
    };
  }

  private long hashOf(RowValues values) {
    return source.deletes() ? values.hashOfDelete() : values.hash(compared);
  }
}
