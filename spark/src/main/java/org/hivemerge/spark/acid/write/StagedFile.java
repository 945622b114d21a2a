package org.hivemerge.spark.acid.write;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.connector.write.WriterCommitMessage;

/** A finished file in the staging folder, and the place that it is meant for. */
final class StagedFile implements Serializable {
  private static final long serialVersionUID = 1L;

  final String stagedName;
  final String partition;
  final boolean holdsDeletes;

  /** Such as {@code delta_0000007_0000007_0000/bucket_00000}. */
  final String place;

  /** What a task's attempt reports. Spark passes on one attempt of each task. */
  static final class Report implements WriterCommitMessage {
    private static final long serialVersionUID = 1L;

    public final ArrayList<StagedFile> files = new ArrayList<>();

    public Report() {}
  }

  StagedFile(String stagedName, String partition, boolean holdsDeletes, String place) {
    this.stagedName = stagedName;
    this.partition = partition;
    this.holdsDeletes = holdsDeletes;
    this.place = place;
  }

  static List<StagedFile> in(WriterCommitMessage... reports) {
    return Arrays.stream(reports)
        .flatMap(report -> ((Report) report).files.stream())
        .collect(Collectors.toList());
  }

  Path pathIn(Path staging) {
    return new Path(staging, stagedName);
  }
}
