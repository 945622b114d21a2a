package org.hivemerge.spark.store;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;

/** All that a job changes in one table. */
public final class RowWrites {
  /** A task may have any number of them. */
  public final JavaRDD<RowWrite> scattered;

  public final List<Load> loads;

  /** Inserts that the tasks of a scan share among them, and about how many they are. */
  public static final class Load {
    public final JavaRDD<RowWrite> inserts;
    public final long rows;

    public Load(JavaRDD<RowWrite> inserts, long rows) {
      this.inserts = inserts;
      this.rows = rows;
    }
  }

  public RowWrites(JavaRDD<RowWrite> scattered) {
    this(scattered, Collections.emptyList());
  }

  public RowWrites(JavaRDD<RowWrite> scattered, List<Load> loads) {
    this.scattered = scattered;
    this.loads = loads;
  }

  public RowWrites and(RowWrites more) {
    List<Load> both = new ArrayList<>(loads);
    both.addAll(more.loads);
    return new RowWrites(scattered.union(more.scattered), both);
  }

  public JavaRDD<RowWrite> all() {
    return loads.stream().map(load -> load.inserts).reduce(scattered, JavaRDD::union);
  }
}
