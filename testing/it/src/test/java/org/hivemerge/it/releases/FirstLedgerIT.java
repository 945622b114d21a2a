package org.hivemerge.it.releases;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.hivemerge.it.Servers;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A ledger of the first format, with today's jar. */
@Tag("core")
class FirstLedgerIT extends ReleasedTest {
  private static final Path DATA = Servers.HOME.resolve("test-data");

  @Test
  void aLedgerOfFormat1StillSkipsItsSteps() throws Exception {
    copyLedger(DATA.resolve("ledger/format-1"));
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
    copyLedger(DATA.resolve("ledger/format-1"));
    sql("CREATE DATABASE golden_merge");
    sql("USE golden_merge");
    createTarget(ID_NAME + HISTORY);
    stage(ID_NAME, "1|a", "1|a", "2|b");
    useLedger(session, "night of 2026-12-25");

    assertThat(merge("as_of=2026-01-01")).isEqualTo("3|1|2|0|0|0|0|0");
    assertThat(history()).isEmpty();
  }
}
