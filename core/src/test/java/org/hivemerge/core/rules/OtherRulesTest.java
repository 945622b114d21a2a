package org.hivemerge.core.rules;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.hivemerge.core.columns.Target;
import org.hivemerge.core.findings.Erasable;
import org.hivemerge.core.findings.Fault;
import org.hivemerge.core.findings.StoredHash;
import org.hivemerge.core.findings.Undoable;
import org.hivemerge.core.jobs.Warehouse;
import org.hivemerge.core.options.AsOf;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.rules.NarrowRow.Side;
import org.hivemerge.core.timeline.SequenceOrder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OtherRulesTest {
  private static final String TYPE_2 =
      "id int; name string; row_hash bigint; valid_from int; valid_to int";

  @Test
  void aRollbackRemovesWhatStartedSinceAndReopensWhatEndedSince() {
    RuleRun rule = rollback(TYPE_2, "");

    assertThat(
            rule.editsOf(
                List.of(rule.stored(1L, 1, 3), rule.stored(2L, 3, 5), rule.stored(3L, 5, null))))
        .extracting(edit -> edit.kind + " " + edit.stored + " " + edit.isOpen)
        .containsExactly("END 1 true", "REMOVE 2 false");
    assertThat(Stream.of(Undoable.values()).map(rule.findings()::keys))
        .containsExactly(1L, 1L, 1L, 0L, 0L, 0L);
  }

  @Test
  void aRollbackLeavesAnErasedKeyClosed() {
    RuleRun rule = rollback(TYPE_2, "");

    assertThat(rule.on(rule.stored(1L, 1, 6), rule.row(Side.ERASED, null))).isEmpty();
  }

  @Test
  void aRollbackFindsVersionsThatWouldAllBeOpen() {
    RuleRun rule = rollback(TYPE_2 + " PARTITION", "");

    assertThat(rule.on(rule.stored(1L, 1, 6), rule.stored(2L, 2, null)))
        .containsExactly("remove version", "copy");
    assertThat(rule.findings().keys(Undoable.TANGLED_KEYS)).isEqualTo(1);
  }

  @Test
  void aRollbackForgetsAnEventWithAllItsTimesAndABoundaryByItsOwn() {
    RuleRun rule = rollback(TYPE_2, "");
    List<NarrowRow<Integer>> events =
        List.of(
            rule.event(Side.EVENTS, 1L, "a", 2),
            rule.event(Side.EVENTS, 2L, "b", 4),
            rule.event(Side.EVENTS, 2L, "b", 6),
            rule.event(Side.EVENTS, 3L, "", 3),
            rule.event(Side.EVENTS, 3L, "", 7));

    assertThat(rule.editsOf(events))
        .extracting(edit -> edit.stored + " " + edit.isByPlace)
        .containsExactly("1 false", "2 true", "4 false");
  }

  @Test
  void aKeyWhoseFirstVersionOnlySeemsEarlierGoesWhole() {
    RuleRun rule = rollback(TYPE_2, "first_from=0");

    assertThat(
            rule.on(
                rule.stored(1L, 0, null),
                rule.event(Side.EVENTS, 1L, "a" + SequenceOrder.STARTS_EARLY, 6)))
        .containsExactly("remove version", "forget");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      1 1 3; 2 3 -        |
      1 1 -; 2 3 -        | overlap two_open_rows
      1 1 4; 2 3 -        | overlap
      1 1 3; 1 3 -        | needless_version
      1 1 2; 1 3 -        |
      1 3 3; 2 3 -        | empty_interval
      1 4 3; 2 3 -        | inverted_interval
      1 - 5; 2 3 -        | missing_start
      """)
  void aCheckFindsEachFaultOfAHistory(String versions, String faults) {
    RuleRun rule = new RuleRun(CheckRule.describe(target(TYPE_2, "")));
    Function<String, Integer> time = text -> text.equals("-") ? null : Integer.valueOf(text);
    List<NarrowRow<Integer>> rows =
        Stream.of(versions.split("; ", -1))
            .map(version -> version.split(" ", -1))
            .map(
                parts ->
                    rule.stored(Long.valueOf(parts[0]), time.apply(parts[1]), time.apply(parts[2])))
            .toList();
    rows.forEach(row -> row.checkedHash = row.hash);

    assertThat(rule.editsOf(rows)).isEmpty();
    assertThat(
            Stream.of(Fault.values())
                .filter(rule.findings()::has)
                .map(Fault::toString)
                .collect(Collectors.joining(" ")))
        .isEqualTo(Objects.toString(faults, ""));
  }

  @Test
  void aRehashMendsWrongAndMissingHashesAndCountsAllRows() {
    RuleRun rule = new RuleRun(RehashRule.describe(true));
    List<NarrowRow<Integer>> rows =
        List.of(rule.row(Side.TARGET, 1L), rule.row(Side.TARGET, 1L), rule.row(Side.TARGET, 1L));
    rows.get(0).checkedHash = 1L;
    rows.get(1).checkedHash = 2L;

    assertThat(rule.editsOf(rows)).extracting(edit -> edit.stored).containsExactly(1, 2);
    assertThat(Stream.of(StoredHash.values()).map(rule.findings()::keys))
        .containsExactly(3L, 1L, 1L);
  }

  @Test
  void anErasureTakesAllThatAListedKeyHasAndNothingOfAnother() {
    RuleRun rule = new RuleRun(EraseRule.describe());
    NarrowRow<Integer> stored = rule.row(Side.TARGET, null);

    assertThat(rule.on(stored)).isEmpty();
    assertThat(
            rule.on(
                rule.row(Side.SOURCE, null),
                stored,
                rule.row(Side.EVENTS, null),
                rule.row(Side.REJECTED, null)))
        .containsExactly("list", "remove", "forget", "discard");
    assertThat(Stream.of(Erasable.values()).map(rule.findings()::keys))
        .containsExactly(1L, 0L, 1L, 0L, 1L, 1L);
  }

  private static RuleRun rollback(String target, String options) {
    return new RuleRun(
        RollbackRule.describe(
            target(target, options), AsOf.parse(Option.SINCE, "5"), Optional.empty()));
  }

  private static Target target(String columns, String options) {
    return new Warehouse(columns, "id int; name string", options).merge().target();
  }
}
