package org.hivemerge.spark.read;

import java.io.Serializable;
import java.util.ArrayList;

/** The files that a snapshot holds of one partition. */
final class PartitionFiles implements Serializable {
  private static final long serialVersionUID = 1L;

  final String partition;

  /** The oldest come first. */
  final ArrayList<DataFile> rows = new ArrayList<>();

  final ArrayList<DataFile> deletes = new ArrayList<>();

  PartitionFiles(String partition) {
    this.partition = partition;
  }

  long bytes() {
    return rows.stream().mapToLong(file -> file.length).sum();
  }
}
