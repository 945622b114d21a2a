package org.hivemerge.core.timeline;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class EventLogTest {
  private static final long A = 1;
  private static final long B = 2;

  @Test
  void aLateEventSplitsAVersionAndItsRestIsCopiedFromTheTarget() {
    Decision<Integer> decision =
        splice(
            List.of(new Version<>(A, 5, null)), remembered(5, A), remembered(15, A), fresh(12, B));

    assertThat(decision.edits()).hasToString("[CLOSE 1[5,null), ADD 2[12,15), COPY 1[15,null)]");
    assertThat(decision.toRemember()).hasToString("[2@12]");
    assertThat(decision.outcome()).isEqualTo(Outcome.UPDATE);
  }

  @Test
  void valuesThatAreNowhereNameTheirBatch() {
    Decision<Integer> decision = splice(List.of(), remembered(5, A), fresh(3, B));

    assertThat(decision.problem()).isEqualTo(Problem.UNFINISHED);
    assertThat(decision.unfinishedBatch()).isEqualTo("earlier");
  }

  @Test
  void emptyVersionsAreLeftAloneAndOverlappingOnesRefused() {
    assertThat(
            splice(List.of(new Version<>(B, 5, 5), new Version<>(A, 5, null)), fresh(6, A)).edits())
        .isEmpty();
    assertThat(
            splice(List.of(new Version<>(B, 1, 6), new Version<>(A, 5, null)), fresh(6, A))
                .problem())
        .isEqualTo(Problem.OVERLAP);
    assertThat(splice(List.of(new Version<>(A, null, null)), fresh(6, A)).problem())
        .isEqualTo(Problem.OVERLAP);
  }

  @Test
  void differentEventsInOnePlaceAreATieEvenIfALaterOneHidesThem() {
    assertThat(splice(List.of(), remembered(5, A), fresh(5, null), fresh(6, A)).problem())
        .isEqualTo(Problem.SEQUENCE_TIE);
    assertThat(
            new EventLog<>(List.of(fresh(5, A), fresh(5, B), fresh(6, A)), "", CellRoles.NONE)
                .overwrite(List.of())
                .problem())
        .isEqualTo(Problem.SEQUENCE_TIE);
  }

  @Test
  void numbersAsTextAreRefusedWhereTheirOrderDiffers() {
    assertThat(problemOfTexts("9", "10")).isEqualTo(Problem.NUMBERS_AS_TEXT);
    assertThat(problemOfTexts("09", "10", "100", "9z")).isEqualTo(Problem.NUMBERS_AS_TEXT);
    assertThat(problemOfTexts("09", "10", "100", "z9")).isNull();
  }

  @Test
  void aLogPositionIsComparedWithRememberedOnesButThoseNotWithEachOther() {
    Event<Integer> older = new Event<>(SequenceOrder.before("bin.7:940"), null, A, "earlier");
    String newer = SequenceOrder.before("bin.7:1310");
    assertThat(
            new EventLog<>(List.of(older, new Event<>(newer, null, B, null)), "", CellRoles.NONE)
                .overwrite(List.of())
                .problem())
        .isEqualTo(Problem.NUMBERS_AS_TEXT);
    Event<Integer> next = new Event<>(SequenceOrder.before("bin.8:4"), null, B, null);
    assertThat(
            new EventLog<>(
                    List.of(older, new Event<>(newer, null, B, "earlier"), next),
                    "",
                    CellRoles.NONE)
                .overwrite(List.of())
                .problem())
        .isNull();
  }

  @Test
  void theChecksumIgnoresOrderCopiesAndMemory() {
    long checksum =
        new EventLog<>(List.of(fresh(1, A), fresh(2, null)), "", CellRoles.NONE).checksum(7);

    assertThat(
            new EventLog<>(
                    List.of(fresh(2, null), remembered(3, B), fresh(1, A), fresh(1, A)),
                    "",
                    CellRoles.NONE)
                .checksum(7))
        .isEqualTo(checksum);
    assertThat(new EventLog<>(List.of(fresh(1, A), fresh(3, null)), "", CellRoles.NONE).checksum(7))
        .isNotEqualTo(checksum);
  }

  private static Problem problemOfTexts(String... texts) {
    List<Event<Integer>> events =
        Stream.of(texts)
            .map(text -> new Event<Integer>(SequenceOrder.before(text), null, A, null))
            .toList();
    return new EventLog<>(events, "", CellRoles.NONE).overwrite(List.of()).problem();
  }

  @SafeVarargs
  private static Decision<Integer> splice(List<Version<Integer>> stored, Event<Integer>... events) {
    return new EventLog<>(List.of(events), "", CellRoles.NONE)
        .splice(stored, Comparator.naturalOrder(), null);
  }

  private static Event<Integer> fresh(int time, Long hash) {
    return new Event<>(SequenceOrder.before(time), time, hash, null);
  }

  private static Event<Integer> remembered(int time, Long hash) {
    return new Event<>(SequenceOrder.before(time), time, hash, "earlier");
  }
}
