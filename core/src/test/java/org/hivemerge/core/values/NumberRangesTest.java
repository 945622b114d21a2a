package org.hivemerge.core.values;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class NumberRangesTest {
  @Property(seed = "1", tries = 300)
  void fewRangesCoverTheNumbersOfAllTasks(@ForAll List<Long> some, @ForAll List<Integer> others) {
    List<Long> widened = others.stream().map(Long::valueOf).toList();
    for (NumberRanges both : List.of(of(some).addAll(of(widened)), of(widened).addAll(of(some)))) {
      List<Long> bounds = both.bounds();
      assertThat(both.count()).isEqualTo(some.size() + others.size());
      assertThat(bounds).isSorted().hasSizeLessThanOrEqualTo(2 * NumberRanges.MOST_BLOCKS);
      assertThat(Stream.concat(some.stream(), widened.stream()))
          .allMatch(number -> covers(bounds, number));
    }
  }

  @Example
  void aFewNumbersStayExact() {
    assertThat(of(List.of(7L, -1L, 0L, Long.MAX_VALUE, Long.MIN_VALUE)).bounds())
        .containsExactly(
            Long.MIN_VALUE, Long.MIN_VALUE, -1L, 0L, 7L, 7L, Long.MAX_VALUE, Long.MAX_VALUE);
  }

  @Example
  void clustersStayApart() {
    LongStream numbers =
        LongStream.concat(LongStream.range(0, 1000), LongStream.range(1_000_000, 1_001_000));
    assertThat(of(numbers.boxed().toList()).bounds())
        .containsExactly(0L, 1023L, 1_000_000L, 1_001_023L);
  }

  @Example
  void anUnknownValueLeavesNoRanges() {
    NumberRanges ranges = of(List.of(1L)).addAll(new NumberRanges().add(null));
    assertThat(ranges.bounds()).isEmpty();
    assertThat(ranges.count()).isEqualTo(2);
  }

  private static NumberRanges of(List<Long> numbers) {
    NumberRanges ranges = new NumberRanges();
    numbers.forEach(ranges::add);
    return ranges;
  }

  private static boolean covers(List<Long> bounds, long number) {
    return IntStream.range(0, bounds.size() / 2)
        .anyMatch(i -> bounds.get(2 * i) <= number && number <= bounds.get(2 * i + 1));
  }
}
