package org.hivemerge.core.timeline;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.Test;

class TimelineTest {
  private static final long A = 1;
  private static final long B = 2;
  private static final long C = 3;

  @Test
  void aChangeClosesTheOpenVersionAndAddsOne() {
    assertThat(stored(version(A, 1, null)).extend(B, 5).edits())
        .hasToString("[CLOSE 1[1,null), ADD 2[5,null)]");
  }

  @Test
  void aSecondBatchAtTheSameTimeCorrectsTheFirst() {
    Timeline<Integer> timeline = stored(version(A, 1, 5), version(B, 5, null));

    assertThat(timeline.extend(C, 5).edits()).hasToString("[REMOVE 2[5,null), ADD 3[5,null)]");
    assertThat(timeline.extend(A, 5).edits()).hasToString("[REMOVE 2[5,null), REOPEN 1[1,5)]");
  }

  @Test
  void anOldBatchPassesOnlyIfHistoryAlreadySaysSo() {
    Timeline<Integer> timeline = stored(version(A, 1, 5), version(B, 5, null));

    assertThat(timeline.extend(A, 3).problem()).isNull();
    assertThat(timeline.extend(A, 3).edits()).isEmpty();
    assertThat(timeline.extend(B, 3).problem()).isEqualTo(Problem.STALE);
    assertThat(timeline.extend(A, 0).problem()).isEqualTo(Problem.STALE);
  }

  @Test
  void aKeyThatReturnsGetsANewVersionEvenWithItsOldValue() {
    Decision<Integer> decision = stored(version(A, 1, 3)).extend(A, 5);

    assertThat(decision.outcome()).isEqualTo(Outcome.INSERT);
    assertThat(decision.edits()).hasToString("[ADD 1[5,null)]");
  }

  @Test
  void withoutStartsAFirstVersionIsOlderThanAnyBatch() {
    assertThat(stored(version(A, null, null)).extend(B, Integer.MIN_VALUE).edits())
        .extracting(Edit::action)
        .containsExactly(Edit.Action.CLOSE, Edit.Action.ADD);
  }

  @Test
  void versionsThatShareAnEndAreNeverReopened() {
    assertThat(stored(version(A, null, 5), version(A, null, 5)).extend(A, 5).edits())
        .hasToString("[ADD 1[5,null)]");
  }

  @Test
  void twoOpenRowsAreRefusedEvenIfOneMatches() {
    Timeline<Integer> timeline = stored(version(A, 1, null), version(A, 2, null));

    assertThat(timeline.extend(A, 5).problem()).isEqualTo(Problem.TWO_OPEN_ROWS);
    assertThat(timeline.overwrite(A).problem()).isEqualTo(Problem.TWO_OPEN_ROWS);
  }

  @Test
  void type1KeepsOnlyTheLastValue() {
    Timeline<Integer> timeline = stored(version(A, null, null));

    assertThat(timeline.overwrite(A).edits()).isEmpty();
    assertThat(timeline.overwrite(B).edits())
        .hasToString("[REMOVE 1[null,null), ADD 2[null,null)]");
    assertThat(timeline.overwrite(null).outcome()).isEqualTo(Outcome.DELETE);
    assertThat(stored().overwrite(A).outcome()).isEqualTo(Outcome.INSERT);
    assertThat(stored().overwrite(null).outcome()).isEqualTo(Outcome.UNCHANGED);
  }

  private static Version<Integer> version(long hash, Integer from, Integer to) {
    return new Version<>(hash, from, to);
  }

  @SafeVarargs
  private static Timeline<Integer> stored(Version<Integer>... versions) {
    return new Timeline<>(List.of(versions), Comparator.naturalOrder());
  }
}
