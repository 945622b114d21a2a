package org.hivemerge.core.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.hivemerge.core.findings.EditKind;
import org.hivemerge.core.timeline.Version;
import org.hivemerge.core.values.Cells;
import org.junit.jupiter.api.Test;

class DifferenceTest {
  private static final int DAYS = 12;

  @Test
  void aNewVersionIsAnUpdateOfEachColumnThatDiffers() {
    Difference difference = new Difference(List.of(row("abc", 1, null)));
    difference.edit(EditKind.ADD, row("", null, null), row("a-x", 10, null));
    difference.edit(EditKind.END, row("", 1, null), row("", 1, 10));

    assertThat(textsOf(difference.changes())).containsExactly("update 1 b null", "update 2 c x");
    assertThat(textsOf(Change.tallies(difference.changes())))
        .containsExactly("update -1 null null", "update 1 null null", "update 2 null null");
  }

  @Test
  void aLateEventChangesOnlyThePast() {
    Difference difference = new Difference(List.of(row("a", 2, null)));
    difference.edit(EditKind.END, row("", 2, null), row("", 2, 9));
    difference.edit(EditKind.ADD, row("", null, null), row("b", 9, 10));
    difference.edit(EditKind.COPY, row("", null, null), row("a", 11, null));
    difference.edit(EditKind.ADD, row("", null, null), row("c", -1, 2));

    assertThat(textsOf(difference.changes()))
        .containsExactly(
            "past_insert -1 null null", "past_update 0 a b", "past_delete -1 null null");
  }

  @Test
  void aRowThatIsWrittenAnewIsListedAndOneThatHasGoneIsRefused() {
    Difference difference = new Difference(List.of(row("a", null, null)));
    difference.edit(EditKind.REMOVE, row("", null, null), row("", null, null));
    difference.edit(EditKind.ADD, row("", null, null), row("a", null, null));

    assertThat(textsOf(difference.changes())).containsExactly("update -1 null null");
    assertThatThrownBy(() -> difference.edit(EditKind.END, row("", 1, null), row("", 1, 2)))
        .hasMessageStartingWith("MERGE_CONFLICT");
  }

  @Property(seed = "1")
  void itListsEachDifferenceOfAnyDayOnce(@ForAll long seed) {
    Random random = new Random(seed);
    String before = days(random);
    String after = days(random);
    Difference difference = new Difference(versionsOf(before));
    versionsOf(before).forEach(row -> difference.edit(EditKind.REMOVE, row, row));
    versionsOf(after).forEach(row -> difference.edit(EditKind.ADD, row, row));

    String present = changeOf(before.charAt(DAYS - 1), after.charAt(DAYS - 1));
    Set<String> expected = new HashSet<>();
    for (int day = 0; day < DAYS; day++) {
      String change = changeOf(before.charAt(day), after.charAt(day));
      if (!change.isEmpty()) {
        expected.add((change.equals(present) ? "" : "past_") + change);
      }
    }
    assertThat(textsOf(difference.changes()))
        .containsExactlyInAnyOrderElementsOf(
            expected.isEmpty() ? Set.of("update -1 null null") : expected);
  }

  @Property(seed = "2")
  void aHistoryRecordsEachDaysChangeEvenFromTheRowsOfThePeriodAlone(@ForAll long seed) {
    Random random = new Random(seed);
    String days = days(random);
    int since = 1 + random.nextInt(DAYS - 1);
    int until = since + random.nextInt(DAYS - since + 1);
    Predicate<String> isWithin =
        time -> time != null && Integer.parseInt(time) >= since && Integer.parseInt(time) < until;
    List<Version<String>> touching =
        versionsOf(days).stream()
            .filter(row -> isWithin.test(row.from()) || isWithin.test(row.to()))
            .toList();

    assertThat(new States(touching).recorded("" + since, "" + until))
        .map(change -> change.time() + " " + textOf(change))
        .containsExactlyElementsOf(
            IntStream.range(since, until)
                .filter(day -> days.charAt(day - 1) != days.charAt(day))
                .mapToObj(day -> day + " " + changeOf(days.charAt(day - 1), days.charAt(day)))
                .toList());
  }

  /** A letter for the key's value on each day, and a space for no row. The last day lasts. */
  private static String days(Random random) {
    return random
        .ints(DAYS, 0, 4)
        .mapToObj(i -> "aab ".substring(i, i + 1))
        .collect(Collectors.joining());
  }

  private static List<Version<String>> versionsOf(String days) {
    return Pattern.compile("(\\w)\\1*")
        .matcher(days)
        .results()
        .map(run -> row(run.group(1), run.start(), run.end() == DAYS ? null : run.end()))
        .toList();
  }

  private static String changeOf(char before, char after) {
    if (before == after) {
      return "";
    }
    if (before == ' ' || after == ' ') {
      return (before == ' ' ? "insert" : "delete") + " -1 null null";
    }
    return "update 0 " + before + " " + after;
  }

  /** Takes a letter for each value, and - for NULL. */
  private static Version<String> row(String values, Integer from, Integer to) {
    return new Version<>(0, Objects.toString(from, null), Objects.toString(to, null))
        .withValues(Cells.parse(values.replaceAll("\\w", "1:$0")));
  }

  private static List<String> textsOf(Collection<Change> changes) {
    return changes.stream().map(DifferenceTest::textOf).toList();
  }

  private static String textOf(Change change) {
    return change.action().label()
        + " "
        + change.column()
        + " "
        + change.oldValue()
        + " "
        + change.newValue();
  }
}
