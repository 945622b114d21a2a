package org.hivemerge.spark.acid.write;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.Path;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.hivemerge.spark.acid.orc.BucketWriters;
import org.hivemerge.spark.store.FileErrors;
import org.hivemerge.spark.store.Frames;

/**
 * Makes one file of those that several tasks have written for one bucket, so that a write has one
 * folder.
 */
final class Concatenation {
  private Concatenation() {}

  /** Takes the files in the order of their tasks, and returns one for each place. */
  static List<StagedFile> of(List<StagedFile> files, WriterFactory write) {
    Map<List<String>, ArrayList<StagedFile>> byPlace = new LinkedHashMap<>();
    files.forEach(
        file ->
            byPlace
                .computeIfAbsent(
                    Arrays.asList(file.partition, file.place), unused -> new ArrayList<>())
                .add(file));
    List<StagedFile> whole = new ArrayList<>();
    List<ArrayList<StagedFile>> split = new ArrayList<>();
    for (ArrayList<StagedFile> parts : byPlace.values()) {
      if (parts.size() == 1) {
        whole.addAll(parts);
      } else {
        split.add(parts);
      }
    }
    if (!split.isEmpty()) {
      JavaSparkContext spark = Frames.context();
      whole.addAll(
          spark
              .parallelize(split, Math.min(split.size(), spark.defaultParallelism()))
              .map(parts -> join(parts, write))
              .collect());
    }
    return whole;
  }

  private static StagedFile join(List<StagedFile> parts, WriterFactory write) {
    BucketWriters writers = write.bucketWriters();
    StagedFile first = parts.get(0);
    StagedFile joined =
        new StagedFile(
            first.stagedName + "-" + TaskContext.get().taskAttemptId(),
            first.partition,
            first.holdsDeletes,
            first.place);
    List<Path> paths = parts.stream().map(write::pathOf).collect(Collectors.toList());
    Path path = write.pathOf(joined);
    try {
      if (first.holdsDeletes) {
        writers.joinDeletes(paths, path);
      } else {
        writers.joinInserts(paths, path);
      }
    } catch (IOException e) {
      throw FileErrors.writing(path, e);
    }
    return joined;
  }
}
