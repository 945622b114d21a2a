package org.hivemerge.spark.acid.read;

import java.io.IOException;
import java.util.Objects;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.io.sarg.SearchArgument;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.hivemerge.core.acid.RowId;
import org.hivemerge.spark.acid.orc.OrcFilter;
import org.hivemerge.spark.acid.read.Split.Slice;
import org.hivemerge.spark.store.FileErrors;
import org.hivemerge.spark.store.RowAddress;
import org.jspecify.annotations.Nullable;

/** Reads a split's slices one after the other, into the same vectors. */
final class SplitReader implements PartitionReader<ColumnarBatch> {
  private final Configuration conf;
  private final Split split;
  private final Output output;
  private final @Nullable SearchArgument filter;
  private final Deletes deletes;
  private @Nullable SliceReader reader;
  private @Nullable ColumnarBatch batch;
  private int slice = -1;

  SplitReader(ReadPlan plan, Split split, Configuration conf) {
    this.conf = conf;
    this.split = split;
    this.deletes = new Deletes(conf);
    this.output = new Output(plan);
    this.filter = new OrcFilter(plan.table).searchArgument(plan.filters);
  }

  /** Returns false at the end. Otherwise the batch has at least one row. */
  @Override
  public boolean next() {
    try {
      while (reader == null || !reader.next()) {
        if (slice + 1 == split.slices.size()) {
          close();
          return false;
        }
        open(slice + 1);
      }
      get().setNumRows(output.selection.size());
      return true;
    } catch (IOException e) {
      throw FileErrors.reading(slice().file.uri, e);
    }
  }

  @Override
  public ColumnarBatch get() {
    return Objects.requireNonNull(batch);
  }

  /** Tells whether it has left the present batch, to be near that row of that slice's file. */
  boolean skipTo(int wanted, long row) {
    try {
      boolean isElsewhere = wanted != slice;
      if (isElsewhere) {
        open(wanted);
      }
      return Objects.requireNonNull(reader).skipTo(row) || isElsewhere;
    } catch (IOException e) {
      throw FileErrors.reading(slice().file.uri, e);
    }
  }

  Slice slice() {
    return split.slices.get(slice);
  }

  /** This and the next take a row of the present batch. */
  long addressOf(int row, int task) {
    return RowAddress.address(task, slice, Objects.requireNonNull(reader).numberOf(row));
  }

  RowId idOf(int row) {
    return output.events.idAt(output.selection.position(row));
  }

  @Override
  public void close() {
    try {
      if (reader != null) {
        reader.close();
        reader = null;
      }
    } catch (IOException e) {
      throw FileErrors.reading(slice().file.uri, e);
    }
  }

  private void open(int next) throws IOException {
    close();
    slice = next;
    reader = new SliceReader(slice(), split, output, filter, deletes, conf);
    batch = output.batchOf(slice(), split);
  }
}
