package org.hivemerge.it.cluster;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.hivemerge.it.cluster.node.Await;
import org.hivemerge.it.cluster.node.Folders;
import org.junit.jupiter.api.Test;

/** Erasure with the cluster's own compactor and cleaner, down to the DataNode's blocks. */
class ErasureIT extends ClusterTest {
  private static final String ERASED = "Ann Example";
  private static final String KEPT = "Ben Example";

  @Test
  void anErasedNameLeavesTheDiskAndStaysOut() throws Exception {
    // Without compression, the names can be found in the blocks. The source holds them reversed.
    // On PostgreSQL, Hive 4.0.1 cannot mark the compaction of an unpartitioned table as cleaned.
    alice.run(
        "CREATE TABLE tgt (id INT, name STRING, row_hash BIGINT) PARTITIONED BY (region STRING)"
            + " STORED AS ORC TBLPROPERTIES ('transactional'='true', 'orc.compress'='NONE')");
    stage("id INT, name STRING", "1|" + reversed(ERASED), "2|" + reversed(KEPT));
    alice.run("CREATE VIEW people AS SELECT id, reverse(name) AS name, 'east' AS region FROM src");
    alice.run("CREATE VIEW listed AS SELECT id FROM src WHERE id = 1");
    assertThat(alice.merge("scd=1", "source=people")).isEqualTo("2|0|2|0|0|0|0|0");
    Await.until("the name is on the disk", () -> isOnDisk(ERASED));

    assertThat(alice.report("erase.hql", "target=tgt", "source=listed", "key=id"))
        .isEqualTo("1|1|0|1");

    Await.until(
        "the compaction has ended",
        () -> compactions().matches(".*\\|(succeeded|failed|refused|did not initiate)\\|.*"));
    assertThat(compactions()).contains("|MAJOR|succeeded|");
    assertThat(alice.report("erase-status.hql", "target=tgt")).isEqualTo("1|true|");
    Await.until("the name has left the disk", () -> !isOnDisk(ERASED));
    Await.until("the other name is on the disk", () -> isOnDisk(KEPT));

    assertThat(alice.merge("scd=1", "source=people")).isEqualTo("2|0|0|0|1|0|1|0");
    assertThat(target("id, name")).containsExactly("2|" + KEPT);
  }

  private String compactions() throws Exception {
    return String.join(" ", alice.run("SHOW COMPACTIONS " + database + ".tgt"));
  }

  private static String reversed(String name) {
    return new StringBuilder(name).reverse().toString();
  }

  private static boolean isOnDisk(String text) throws IOException {
    try (Stream<Path> files = Files.walk(Folders.BLOCKS)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        if (Files.readString(file, ISO_8859_1).contains(text)) {
          return true;
        }
      }
      return false;
    } catch (NoSuchFileException | UncheckedIOException e) {
      if (e instanceof NoSuchFileException || e.getCause() instanceof NoSuchFileException) {
        // The DataNode has moved or deleted a block meanwhile.
        return isOnDisk(text);
      }
      throw e;
    }
  }
}
