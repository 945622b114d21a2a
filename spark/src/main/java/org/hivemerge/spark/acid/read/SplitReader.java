package org.hivemerge.spark.acid.read;

import java.io.IOException;
import java.util.Iterator;
import java.util.Objects;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.io.sarg.SearchArgument;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.hivemerge.spark.acid.orc.OrcFilter;
import org.hivemerge.spark.acid.read.Split.Slice;
import org.hivemerge.spark.store.FileErrors;
import org.jspecify.annotations.Nullable;

/** Reads a split's slices one after the other, into the same vectors. */
final class SplitReader implements PartitionReader<ColumnarBatch> {
  private final Configuration conf;
  private final Split split;
  private final Iterator<Slice> slices;
  private final Output output;
  private final @Nullable SearchArgument filter;
  private @Nullable SliceReader reader;
  private @Nullable ColumnarBatch batch;
  private String file = "";
  private Split.Rows rows = Split.Rows.ALL;

  SplitReader(ReadPlan plan, Split split, Configuration conf) {
    this.conf = conf;
    this.split = split;
    this.slices = split.slices.iterator();
    this.output = new Output(plan);
    this.filter = new OrcFilter(plan.table).searchArgument(plan.filters);
  }

  @Override
  public boolean next() {
    try {
      while (reader == null || !reader.next()) {
        close();
        if (!slices.hasNext()) {
          return false;
        }
        Slice slice = slices.next();
        file = slice.file.uri;
        rows = slice.rows;
        reader = new SliceReader(slice, split, output, filter, conf);
        batch = output.batchOf(slice, split);
      }
      get().setNumRows(output.selection.size());
      return true;
    } catch (IOException e) {
      throw FileErrors.reading(file, e);
    }
  }

  @Override
  public ColumnarBatch get() {
    return Objects.requireNonNull(batch);
  }

  /** Those of the present batch. */
  Split.Rows rows() {
    return rows;
  }

  @Override
  public void close() {
    try {
      if (reader != null) {
        reader.close();
        reader = null;
      }
    } catch (IOException e) {
      throw FileErrors.reading(file, e);
    }
  }
}
