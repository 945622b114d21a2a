package org.hivemerge.it.releases;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.hivemerge.embedded.HiveSession;
import org.hivemerge.it.Change;
import org.hivemerge.it.RerunTest;
import org.hivemerge.it.Servers;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What earlier releases wrote or shipped, kept in test-data/, with today's jar. */
@Tag("core")
class ReleasesIT extends RerunTest {
  private static final Path DATA = Servers.HOME.resolve("test-data");

  @Test
  void aLedgerOfFormat1StillSkipsItsSteps() throws Exception {
    copy(DATA.resolve("ledger/format-1"), Path.of(ledger));
    sql("CREATE DATABASE golden");
    sql("USE golden");
    resumable("night of 2026-12-25");

    // The table is not there, so the insert would fail if it ran.
    assertThat(script("INSERT INTO log VALUES (1, 'é')")).isEqualTo("s");
    assertThat(asOperator("SELECT * FROM merge_steps"))
        .containsExactlyInAnyOrderElementsOf(
            // The table has since gained the columns rejected and code.
            Files.readAllLines(DATA.resolve("ledger/format-1.txt")).stream()
                .map(row -> row + "|NULL|NULL")
                .toList());
  }

  @Test
  void aMergeRecordedInFormat1IsStillKnownByItsOptionsAndBatch() throws Exception {
    copy(DATA.resolve("ledger/format-1"), Path.of(ledger));
    sql("CREATE DATABASE golden_merge");
    sql("USE golden_merge");
    createTarget(ID_NAME + HISTORY);
    stage(ID_NAME, "1|a", "1|a", "2|b");
    useLedger(session, "night of 2026-12-25");

    assertThat(merge("as_of=2026-01-01")).isEqualTo("3|1|2|0|0|0|0|0");
    assertThat(history()).isEmpty();
  }

  @Test
  void theFirstReleasesScriptsStillMerge() throws Exception {
    Change change = new Change(this, 2);
    try (HiveSession old = hive.connect("tester")) {
      old.run("USE " + database);
      setOptions(old, "jar=" + Servers.JAR.toUri());
      old.runScript(DATA.resolve("first-scripts/install.hql"));

      assertThat(joined(old.runScript(DATA.resolve("first-scripts/merge.hql"))))
          .containsExactly(Change.COUNTS);
    }
    change.assertMade();
  }

  private static void copy(Path from, Path to) throws IOException {
    try (Stream<Path> files = Files.walk(from)) {
      for (Path file : files.toList()) {
        Files.copy(file, to.resolve(from.relativize(file)));
      }
    }
  }
}
