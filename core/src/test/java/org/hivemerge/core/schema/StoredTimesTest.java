package org.hivemerge.core.schema;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class StoredTimesTest {
  @Property(seed = "1")
  void noStoreChangesWhatAllAreSaidToKeep(
      @ForAll StoredTimes store,
      @ForAll @IntRange(min = -200_000, max = 4_000_000) int days,
      @ForAll long micros) {
    assertThat(!StoredTimes.allKeep(days) || store.keeps(LocalDate.ofEpochDay(days))).isTrue();
    assertThat(
            !StoredTimes.allKeep(micros)
                || store.keeps(LocalDate.EPOCH.atStartOfDay().plus(micros, ChronoUnit.MICROS)))
        .isTrue();
  }
}
