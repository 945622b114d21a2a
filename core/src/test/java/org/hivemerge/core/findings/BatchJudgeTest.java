package org.hivemerge.core.findings;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import org.hivemerge.core.ledger.StepRecord;
import org.hivemerge.core.options.Mode;
import org.hivemerge.core.rules.Evidence;
import org.hivemerge.core.rules.Features;
import org.hivemerge.core.rules.Judge;
import org.hivemerge.core.timeline.Edit.Action;
import org.hivemerge.core.timeline.Event;
import org.hivemerge.core.timeline.Outcome;
import org.hivemerge.core.timeline.Problem;
import org.hivemerge.core.timeline.Version;
import org.hivemerge.core.values.Losses;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BatchJudgeTest {
  private static final Version<Integer> OPEN = new Version<>(1, 5, null);

  private final BatchJudge batch = new BatchJudge();
  private final Findings findings = batch.findings();

  @Test
  void anEmptyBatchStillProvesThatItWasJudged() {
    assertThat(findings.all()).containsExactly(Tally.JUDGED);
  }

  @Test
  void aChangedKeyIsCountedWithItsEditsAndPartitions() {
    Evidence<Integer> key = key(2L, OPEN);
    key.sourceRows = 3;

    assertThat(judge(Mode.TYPE_2, key, false)).containsExactly("close open", "add nothing");
    assertThat(findings.countInto(StepRecord.EMPTY).toString())
        .startsWith("source_rows=3&copies_collapsed=2&inserted=0&updated=1");
    assertThat(findings.total(Action.ADD).hashSum()).isEqualTo(BigDecimal.valueOf(2));
    assertThat(findings.examples(Tally.PARTITION)).containsExactly("east");
  }

  @Test
  void anUnchangedKeyNamesNoPartition() {
    assertThat(judge(Mode.TYPE_1, key(1L, OPEN), false)).isEmpty();
    assertThat(findings.all()).containsExactly(Tally.JUDGED, Outcome.UNCHANGED);
  }

  @Test
  void aRowThatCannotBeUpdatedIsRemovedAndCopied() {
    assertThat(judge(Mode.TYPE_2, key(2L, OPEN), true))
        .containsExactly("remove open", "copy nothing", "add nothing");
  }

  @Test
  void aKeyThatIsOnlyReopenedStillLooksForOpenRows() {
    assertThat(judge(Mode.TYPE_2, key(1L, new Version<>(1, 5, 9)), false))
        .containsExactly("probe open", "reopen ended");
  }

  @Test
  void anErasedKeyIsLeftOutWhateverIsWrongWithIt() {
    Evidence<Integer> key = key(2L, OPEN, OPEN);
    key.erased = true;

    assertThat(judge(Mode.TYPE_2, key, false)).isEmpty();
    assertThat(findings.all()).containsExactly(Tally.JUDGED, Tally.SUPPRESSED);
  }

  @ParameterizedTest
  @CsvSource({"true, false, 1", "false, false, 0", "true, true, 0"})
  void aSnapshotDeletesOnlyKeysThatItCoversAndThatAJoinCanFind(
      boolean covered, boolean nullKey, int deleted) {
    Evidence<Integer> key = key(null, OPEN);
    key.covered = covered;
    key.unfitKey = nullKey;

    assertThat(judge(Mode.TYPE_2, key, false)).hasSize(deleted);
    assertThat(findings.keys(Tally.ABSENT)).isEqualTo(deleted);
    assertThat(findings.coveredKeys()).isEqualTo(deleted);
  }

  @Test
  void aLossIsShownWithItsKey() {
    Evidence<Integer> key = key(2L, OPEN);
    key.loss = Losses.ofValue("column n INT", "1.5");

    assertThat(judge(Mode.TYPE_1, key, false)).isEmpty();
    assertThat(findings.examples(Problem.LOSSY_CAST))
        .containsExactly("column n INT cannot hold '1.5' at key 7");
  }

  @Test
  void everyColumnWithALossIsNamed() {
    Evidence<Integer> key = key(2L, OPEN);
    key.loss = Losses.join(List.of(Losses.ofValue("a", "x\ny"), Losses.ofValue("b", "z")));
    key.lossyColumns = () -> List.of(Losses.join(List.of("a", "c")));
    judge(Mode.TYPE_1, key, false);

    assertThat(findings.examples(Tally.LOSSY_COLUMN)).containsExactly("a", "b", "c");
  }

  @Test
  void aBadKeyIsSetAsideWithAllItsRowsAndItsBatchKeepsAFingerprint() {
    Evidence<Integer> key = key(2L, OPEN);
    key.greatestHash = 3L;
    key.sourceRows = 2;
    Features<Integer> features = new Features<>();
    features.rejects = true;

    assertThat(
            batch.judge(
                key,
                new Judge<Integer>(Mode.TYPE_1, Comparator.naturalOrder(), 9, "", "", features),
                false))
        .extracting(StagedEdit::event)
        .containsExactly("MERGE_DUPLICATE_KEY");
    assertThat(findings.countInto(StepRecord.EMPTY).toString())
        .startsWith("source_rows=2&")
        .contains("fingerprint=")
        .endsWith("rejected=2");
  }

  @Test
  void aLaterEventReplacesTheRememberedOne() {
    Evidence<Integer> key = key(2L, OPEN);
    key.events = List.of(new Event<>("a", null, 1L, "monday"), new Event<>("b", null, 2L, null));

    assertThat(judge(Mode.TYPE_1_EVENTS, key, false))
        .containsExactly("remove open", "add nothing", "remember", "forget");
  }

  @SafeVarargs
  private static Evidence<Integer> key(Long hash, Version<Integer>... versions) {
    Evidence<Integer> key = new Evidence<>();
    key.leastHash = hash;
    key.greatestHash = hash;
    key.sourceRows = hash == null ? 0 : 1;
    key.versions = List.of(versions);
    key.shown = () -> "7";
    key.storedPartitions = () -> List.of("east");
    return key;
  }

  private List<String> judge(Mode mode, Evidence<Integer> key, boolean rewrites) {
    return batch
        .judge(key, new Judge<Integer>(mode, Comparator.naturalOrder(), 9, "", ""), rewrites)
        .stream()
        .map(
            edit ->
                edit.action().label() + (edit.joins() == null ? "" : " " + edit.joins().label()))
        .toList();
  }
}
