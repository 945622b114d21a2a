package org.hivemerge.benchmarks.tables;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Takes an ACID table back to an earlier state by deleting later files, instead of reloading it.
 */
public record TableCheckpoint(Path folder, Path listing) {
  public boolean exists() {
    return Files.exists(listing);
  }

  public void save() throws IOException {
    Files.write(listing, files());
  }

  public void restore() throws IOException {
    Set<String> saved = Set.copyOf(Files.readAllLines(listing));
    List<String> present = files();
    if (!Set.copyOf(present).containsAll(saved)) {
      throw new IOException(
          folder + " has lost files. Delete " + listing + " to generate it anew.");
    }
    for (String file : present) {
      if (!saved.contains(file)) {
        Files.delete(folder.resolve(file));
      }
    }
  }

  /** Hive sees none of the table's rows until this is closed. */
  public Closeable hideRows() throws IOException {
    List<Path> writes =
        files().stream()
            .map(folder::resolve)
            .filter(entry -> entry.getFileName().toString().startsWith("delta_"))
            .toList();
    for (Path write : writes) {
      Files.move(write, hidden(write));
    }
    return () -> {
      for (Path write : writes) {
        Files.move(hidden(write), write);
      }
    };
  }

  private static Path hidden(Path write) {
    return write.resolveSibling("_" + write.getFileName());
  }

  /** Each folder comes after its content. */
  public List<String> files() throws IOException {
    List<String> files = new ArrayList<>();
    addContent(folder, files);
    return files;
  }

  private void addContent(Path parent, List<String> files) throws IOException {
    try (Stream<Path> entries = Files.list(parent)) {
      for (Path entry : entries.sorted().toList()) {
        // Hive deletes the first by itself, just after a statement has returned. The record holds
        // no rows.
        if (!entry.toString().matches(".*(\\.hive-staging|_hive_merge).*")) {
          if (Files.isDirectory(entry)) {
            addContent(entry, files);
          }
          files.add(folder.relativize(entry).toString());
        }
      }
    }
  }
}
