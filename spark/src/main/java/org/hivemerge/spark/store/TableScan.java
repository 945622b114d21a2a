package org.hivemerge.spark.store;

import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.StructType;
import org.hivemerge.spark.values.ValueType;

/**
 * A table's rows at one moment. Each pass has the same tasks, so a later one can come back for more
 * columns of a row. Each column is asked for in its {@link ValueType}, or as a query sees it.
 */
public interface TableScan {
  /** A task's work on its rows. */
  interface Reader<T> extends Serializable {
    Iterator<T> over(RowCursor rows);
  }

  /** The same for the requests that concern its rows, which come in their order. */
  interface Fetcher<T> extends Serializable {
    Iterator<T> from(RowCursor rows, Iterator<byte[]> requests);
  }

  /** A scan for {@link #read} that may leave out rows which fail a filter. No address changes. */
  default TableScan skipping(List<Filter> filters) {
    return this;
  }

  <T> JavaRDD<T> read(StructType columns, Reader<T> reader);

  /** Takes requests by the addresses of their rows, and need not open a file that none concerns. */
  <T> JavaRDD<T> fetch(StructType columns, JavaPairRDD<Long, byte[]> requests, Fetcher<T> fetcher);
}
