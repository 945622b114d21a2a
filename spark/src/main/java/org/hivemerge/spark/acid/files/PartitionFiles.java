package org.hivemerge.spark.acid.files;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.hivemerge.core.acid.AcidFolder;

/** The files that a snapshot holds of one partition. */
public final class PartitionFiles implements Serializable {
  private static final long serialVersionUID = 1L;

  public final String partition;

  /** The oldest come first. */
  public final ArrayList<DataFile> rows = new ArrayList<>();

  public final ArrayList<DataFile> deletes = new ArrayList<>();

  /** The names of all its bases and deltas, be they in the snapshot or not. */
  final ArrayList<String> folders = new ArrayList<>();

  PartitionFiles(String partition) {
    this.partition = partition;
  }

  public List<AcidFolder> folders() {
    return folders.stream()
        .map(name -> Objects.requireNonNull(AcidFolder.parse(name)))
        .collect(Collectors.toList());
  }

  public long bytes() {
    return rows.stream().mapToLong(file -> file.length).sum();
  }

  /** Some of its files of rows, with all its deletes. */
  public PartitionFiles only(Predicate<DataFile> isWanted) {
    PartitionFiles some = new PartitionFiles(partition);
    rows.stream().filter(isWanted).forEach(some.rows::add);
    some.deletes.addAll(deletes);
    return some;
  }
}
