package org.hivemerge.spark.acid.write;

import java.io.IOException;
import org.apache.spark.SparkEnv;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.execution.UnsafeExternalRowSorter;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.collection.unsafe.sort.PrefixComparators;

/** Brings a task's rows into the order of their buckets, on the disk if need be. */
final class BucketSorter {
  private static final int BUCKET_SHIFT = 48;

  private final UnsafeProjection packed;
  private final UnsafeExternalRowSorter sorter;
  private final UnsafeExternalRowSorter.PrefixComputer.Prefix next =
      new UnsafeExternalRowSorter.PrefixComputer.Prefix();
  private long rows;

  BucketSorter(StructType schema) throws IOException {
    packed = UnsafeProjection.create(schema);
    sorter =
        UnsafeExternalRowSorter.createWithRecordComparator(
            schema,
            // No two prefixes are equal.
            () -> null,
            PrefixComparators.LONG,
            new UnsafeExternalRowSorter.PrefixComputer() {
              @Override
              public Prefix computePrefix(InternalRow row) {
                return next;
              }
            },
            SparkEnv.get().memoryManager().pageSizeBytes(),
            true);
  }

  /** The rows of one bucket keep their order. */
  void add(int bucket, InternalRow row) throws IOException {
    next.value = ((long) bucket << BUCKET_SHIFT) | rows++;
    sorter.insertRow(packed.apply(row));
  }

  scala.collection.Iterator<InternalRow> sorted() throws IOException {
    return sorter.sort();
  }
}
