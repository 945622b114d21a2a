package org.hivemerge.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Takes an ACID table back to an earlier state by deleting later deltas, instead of reloading it.
 */
final class TableCheckpoint {
  private final Path folder;
  private final Set<Path> files;

  TableCheckpoint(Path folder) throws IOException {
    this.folder = folder;
    this.files = Set.copyOf(deepestFirst());
  }

  void restore() throws IOException {
    for (Path file : deepestFirst()) {
      if (!files.contains(file)) {
        Files.delete(file);
      }
    }
  }

  private List<Path> deepestFirst() throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      return all.sorted(Comparator.reverseOrder()).toList();
    }
  }
}
