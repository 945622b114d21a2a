package org.hivemerge.it.engines;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;

/** A line of vectors.tsv. */
record GoldenVector(String sql, String hash64, String hash128) {
  static List<GoldenVector> all() throws IOException {
    return Files.readAllLines(Project.HOME.resolve("test-data/row-hash/vectors.tsv")).stream()
        .skip(1)
        .map(line -> line.split("\t", -1))
        .map(fields -> new GoldenVector(fields[0], fields[2], fields[3]))
        .toList();
  }
}
