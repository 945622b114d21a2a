package org.hivemerge.spark.store;

import java.io.Serializable;
import org.apache.spark.Partitioner;
import org.apache.spark.api.java.JavaPairRDD;

/** Where a row is: among the rows of a scan's tasks and, if it is stored, in its table. */
public final class RowAddress implements Serializable {
  private static final long serialVersionUID = 1L;

  public static final int MOST_SLICES = 1 << 10;

  private static final int ROW_BITS = 34;
  private static final int TASK_SHIFT = ROW_BITS + Integer.numberOfTrailingZeros(MOST_SLICES);

  /** Addresses sort as a scan meets their rows. */
  public final long address;

  /** What its store needs to delete the row. No two rows of a table share it. */
  public final byte[] id;

  public RowAddress(long address, byte[] id) {
    this.address = address;
    this.id = id;
  }

  public static long address(int task, int slice, long row) {
    return Math.multiplyExact(task, 1L << TASK_SHIFT) | ((long) slice << ROW_BITS) | row;
  }

  public static long rowOf(long address) {
    return address & ((1L << ROW_BITS) - 1);
  }

  public static int sliceOf(long address) {
    return (int) ((address >>> ROW_BITS) % MOST_SLICES);
  }

  /** Sends each request to the task that reads its address, in the order of that task's rows. */
  public static JavaPairRDD<Long, byte[]> route(JavaPairRDD<Long, byte[]> requests, int tasks) {
    return requests.repartitionAndSortWithinPartitions(new ByTask(tasks));
  }

  private static final class ByTask extends Partitioner {
    private static final long serialVersionUID = 1L;

    private final int tasks;

    ByTask(int tasks) {
      this.tasks = tasks;
    }

    @Override
    public int numPartitions() {
      return tasks;
    }

    @Override
    public int getPartition(Object address) {
      return (int) ((Long) address >>> TASK_SHIFT);
    }
  }
}
