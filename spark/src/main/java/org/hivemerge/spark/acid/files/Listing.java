package org.hivemerge.spark.acid.files;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.util.SerializableConfiguration;
import org.hivemerge.core.acid.Snapshot;
import org.hivemerge.spark.store.Frames;

/** Lists a few partitions on the driver's threads, and many on the executors, as Spark does. */
public final class Listing {
  private static final int TASKS_PER_CORE = 2;

  private Listing() {}

  /** Takes the partitions' folders by their names. */
  public static List<PartitionFiles> of(
      Map<String, String> locations,
      Configuration conf,
      Snapshot snapshot,
      Lister.Purpose purpose) {
    List<String[]> partitions = new ArrayList<>();
    locations.forEach((name, location) -> partitions.add(new String[] {name, location}));
    if (partitions.size() <= SQLConf.get().parallelPartitionDiscoveryThreshold()) {
      return list(partitions, new Lister(conf, snapshot, purpose));
    }
    JavaSparkContext spark = Frames.context();
    Broadcast<SerializableConfiguration> shared =
        spark.broadcast(new SerializableConfiguration(conf));
    int tasks = Math.min(partitions.size(), TASKS_PER_CORE * spark.defaultParallelism());
    return spark
        .parallelize(partitions, tasks)
        .glom()
        .flatMap(own -> list(own, new Lister(shared.value().value(), snapshot, purpose)).iterator())
        .collect();
  }

  private static List<PartitionFiles> list(List<String[]> partitions, Lister lister) {
    return Parallel.map(partitions, partition -> lister.list(partition[0], partition[1]));
  }
}
