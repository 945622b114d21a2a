package org.hivemerge.it.failures;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.hivemerge.it.HiveTest;
import org.hivemerge.it.HiveTest.Interruption;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Another session changes a table between two statements of a merge. */
class ConflictIT extends HiveTest {
  private static final String APPLY = "hive_merge.apply";

  @BeforeEach
  void beLarge() throws Exception {
    takeNoTableAsTiny();
  }

  @Test
  void noticesASourceThatChangedBetweenItsTwoReads() throws Exception {
    createTarget(ID_NAME + HISTORY);
    for (List<String> changed : List.of(List.of("1|a", "2|x"), List.of("1|a", "1|a"))) {
      Path file = stage(ID_NAME, "1|a", "2|b");
      Interruption rewrite = () -> write(file, changed.toArray(String[]::new));

      assertThat(failure(() -> mergeInterrupted("hive_merge.fetch", rewrite)))
          .contains("MERGE_CONFLICT: " + database + ".src changed")
          .hasLineCount(1);
    }
    assertThat(history()).isEmpty();
  }

  @Test
  void noticesAnAlteredTable() throws Exception {
    createTarget(ID_NAME + HISTORY);
    stage(ID_NAME, "1|a");
    Interruption alter = () -> rival("ALTER TABLE tgt CHANGE id id BIGINT");

    assertThat(failure(() -> mergeInterrupted("enter_fetch", alter)))
        .contains("MERGE_CONFLICT: The columns or properties of");
  }

  @Test
  void type2WritesNothingIfAKeyIsNoLongerAsItWasCompared() throws Exception {
    createTarget(ID_NAME + HISTORY, "PARTITIONED BY (region STRING)");
    sql(
        """
        INSERT INTO tgt PARTITION (region = 'east')
        SELECT id, 'a', row_hash('east', id, 'a'), DATE '2026-01-01', IF(id = 4, DATE '2026-01-05', NULL)
        FROM (SELECT explode(array(1, 2, 3, 4)) AS id) ids""");
    options.put("as_of", "2026-01-05");
    String insert =
        "INSERT INTO tgt PARTITION (region = 'west') VALUES (%d, 'r', 7, '2026-01-05', NULL)";

    assertConflict("1|b|east", "UPDATE tgt SET name = 'r', row_hash = 7 WHERE id = 1");
    assertConflict("2|b|east", "UPDATE tgt SET valid_to = DATE '2026-01-04' WHERE id = 2");
    assertConflict("4|a|east", insert.formatted(4));
    assertConflict("5|b|east", insert.formatted(5));

    // Running again is safe, and a rival's other keys are no conflict.
    mergeInterrupted(APPLY, () -> rival(insert.formatted(6)));
    assertThat(sql("SELECT id, name, valid_to FROM tgt WHERE id > 4"))
        .containsExactlyInAnyOrder("5|b|NULL", "6|r|NULL", "99|fine|NULL");
  }

  @Test
  @Tag("exhaustive")
  void type1WritesNothingIfAKeyIsNoLongerAsItWasCompared() throws Exception {
    createTarget(ID_NAME + ", region STRING, row_hash BIGINT");
    sql("INSERT INTO tgt VALUES (1, 'a', 'east', 1), (2, 'a', 'east', 2)");
    options.put("scd", "1");

    assertConflict("1|b|east", "UPDATE tgt SET name = 'r', row_hash = 7 WHERE id = 1");
    assertConflict("2|b|east", "DELETE FROM tgt WHERE id = 2");
    assertConflict("3|b|east", "INSERT INTO tgt VALUES (3, 'r', 'east', 7)");
  }

  private void assertConflict(String row, String rivalStatement) throws Exception {
    stage(ID_NAME + ", region STRING", row, "99|fine|east");
    List<String> rivalsTable = new ArrayList<>();
    Interruption rival =
        () -> {
          rival(rivalStatement);
          rivalsTable.addAll(target("*"));
        };

    String message = failure(() -> mergeInterrupted(APPLY, rival));

    List<String> lines = message.lines().toList();
    assertThat(String.join("\n", lines.subList(Math.max(0, lines.size() - 2), lines.size())))
        .contains("MERGE_CONFLICT: " + database + ".tgt changed", "Key: " + row.charAt(0));
    assertThat(target("*")).containsExactlyInAnyOrderElementsOf(rivalsTable);
  }
}
