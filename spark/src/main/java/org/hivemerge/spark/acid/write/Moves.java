package org.hivemerge.spark.acid.write;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.SerializableConfiguration;
import org.hivemerge.ledger.files.ObjectStores;
import org.hivemerge.spark.acid.files.TaskFolder;
import org.hivemerge.spark.store.FileErrors;
import org.hivemerge.spark.store.Frames;
import org.hivemerge.spark.store.JobExecution;
import scala.Tuple2;

/**
 * Renames a write's files. In an object store that takes time in proportion to their size, so tasks
 * do it.
 */
final class Moves {
  /** Each base and delta has this file for as long as its write may commit. */
  static final String VERSION_FILE = "_orc_acid_version";

  private static final int MOST_TASKS = 1000;

  private final Configuration conf;
  private final Queue<Tuple2<Path, Path>> forTasks = new ConcurrentLinkedQueue<>();

  Moves(Configuration conf) {
    this.conf = conf;
  }

  /** The file may get there only with {@link #finish}. */
  void add(Path staged, Path place) throws IOException {
    if (ObjectStores.hold(place)) {
      forTasks.add(new Tuple2<>(staged, place));
    } else {
      rename(staged, place, conf);
    }
  }

  void finish() {
    if (forTasks.isEmpty()) {
      return;
    }
    JavaSparkContext spark = Frames.context();
    Broadcast<SerializableConfiguration> shared =
        spark.broadcast(new SerializableConfiguration(conf));
    JobExecution.named(
        "Hive Merge: copy the files into place",
        () ->
            spark
                .parallelize(new ArrayList<>(forTasks), Math.min(forTasks.size(), MOST_TASKS))
                .map(move -> copy(move._1(), move._2(), shared.value().value()))
                .count());
  }

  static void rename(Path staged, Path place, Configuration conf) throws IOException {
    if (!place.getFileSystem(conf).rename(staged, place)) {
      throw new IOException("The file system did not move " + staged + " to " + place);
    }
  }

  private static Path copy(Path staged, Path place, Configuration conf) throws IOException {
    try {
      rename(staged, place, conf);
    } catch (IOException e) {
      // Another attempt of this task may have done it.
      if (!place.getFileSystem(conf).exists(place)) {
        throw FileErrors.writing(place, e);
      }
    }
    // The metastore forgets an abort once its folders are gone, and a late copy would then count.
    TaskFolder.deleteUnless(new Path(place.getParent(), VERSION_FILE), place, conf);
    return place;
  }
}
