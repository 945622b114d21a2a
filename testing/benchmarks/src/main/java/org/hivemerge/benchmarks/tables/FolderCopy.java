package org.hivemerge.benchmarks.tables;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Takes a folder back to how it was, with every file that has changed since. */
public record FolderCopy(Path folder, Path copy) {
  public static FolderCopy of(Path folder) throws IOException {
    Path copy = folder.resolveSibling(folder.getFileName() + ".copy");
    replace(copy, folder);
    return new FolderCopy(folder, copy);
  }

  public void restore() throws IOException {
    replace(folder, copy);
  }

  private static void replace(Path old, Path with) throws IOException {
    if (Files.exists(old)) {
      for (Path entry : within(old).stream().sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(entry);
      }
    }
    for (Path entry : within(with)) {
      Files.copy(entry, old.resolve(with.relativize(entry)), StandardCopyOption.COPY_ATTRIBUTES);
    }
  }

  private static List<Path> within(Path folder) throws IOException {
    try (Stream<Path> entries = Files.walk(folder)) {
      return entries.toList();
    }
  }
}
