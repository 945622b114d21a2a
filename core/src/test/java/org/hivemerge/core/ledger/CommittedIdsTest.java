package org.hivemerge.core.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommittedIdsTest {
  /** A moment is the highest id, the open ones and the aborted ones. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          3::     | 3::     | 0
          3::     | 5::     | 2
          3::     | 6:5:6   | 1
          3::2    | 3::     | 0
          3::2    | 4::     | 1
          3:2,3:  | 3::3    | 1
          3:2:    | 3:2:    | 0
          0::     | 1::     | 1
          """)
  void anAbortThatIsCleanedIsNoCommit(String earlier, String later, long commits) {
    CommittedIds now = CommittedIds.parse(CommittedIds.parse(later).toString());
    assertThat(now.commitsSince(CommittedIds.parse(earlier))).isEqualTo(commits);
  }
}
