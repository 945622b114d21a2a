package org.hivemerge.core.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunOptionsTest {
  @ParameterizedTest
  @CsvSource({
    "' night ', 1-W, 1-W@load, night",
    "'', 1-W, 1-W@load, 1-W@load",
    "'', 1-W, load, 1-W@load",
    "'', 1-W, , ",
    "'', , load, ",
    "'', '', '', "
  })
  void theTokenIsTheUsersOrBothOfOoziesIds(
      String given, String workflow, String action, String expected) {
    RunOptions options =
        new RunOptions(
            Map.of("Merge.Run", given), name -> name.equals("oozie.job.id") ? workflow : action);

    assertThat(options.token()).isEqualTo(expected);
  }

  @Test
  void refusesATokenThatDifferentRunsWouldShare() {
    assertThatThrownBy(
            () ->
                new RunOptions(
                    Map.of("merge.run", "day-${day}", "merge.ledger", "/l"), name -> null))
        .hasMessageStartingWith("MERGE_BAD_OPTION");
  }
}
