package org.hivemerge.core.schema;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.stream.LongStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;

class StoredTimesTest {
  @Property(seed = "1")
  void noStoreChangesWhatAllAreSaidToKeep(
      @ForAll StoredTimes store,
      @ForAll @IntRange(min = -200_000, max = 4_000_000) int days,
      @ForAll @LongRange(min = -13_000_000_000L, max = 1_000_000_000L) long second,
      @ForAll @IntRange(max = 999_999) int micro) {
    assertThat(!StoredTimes.allKeepDay(days) || store.keeps(LocalDate.ofEpochDay(days))).isTrue();
    assertThat(
            !StoredTimes.allKeepSecond(second)
                || store.keeps(LocalDateTime.ofEpochSecond(second, micro * 1000, ZoneOffset.UTC)))
        .isTrue();
  }

  @Example
  void theSureTimesEndWhereOrcChangesOne() {
    long first = StoredTimes.FIRST_GREGORIAN_DAY.toEpochDay();
    assertThat(LongStream.of(first - 1, first, -1).filter(StoredTimes::allKeepDay))
        .containsExactly(first, -1L);
    assertThat(
            LongStream.of(first * 86_400 - 1, first * 86_400, -2, -1, 0)
                .filter(StoredTimes::allKeepSecond))
        .containsExactly(first * 86_400, -2L, 0L);
  }
}
