package org.hivemerge.it.oozie;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Keeps docs/guides/oozie.md from gaining a block that nothing runs. It needs no server. */
@Tag("core")
class ExamplesIT {
  @Test
  void everyFencedBlockIsAnExample() throws IOException {
    List<String> examples = new ArrayList<>();
    for (Example example : Example.values()) {
      examples.add(example.text());
    }

    assertThat(Example.blocksOnPage())
        .as("Name a new block in Example, and run it in a test")
        .containsExactlyInAnyOrderElementsOf(examples);
  }

  /** Reads the sources, because a tally of what has run would fail when one test runs alone. */
  @Test
  void everyExampleIsUsed() throws IOException {
    StringBuilder sources = new StringBuilder();
    try (Stream<Path> files = Files.walk(Servers.HOME.resolve("testing/it-oozie/src/test/java"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        sources.append(Files.readString(file));
      }
    }

    assertThat(Example.values())
        .filteredOn(example -> sources.indexOf("Example." + example.name() + ".text()") < 0)
        .as("the examples that no test reads")
        .isEmpty();
  }
}
