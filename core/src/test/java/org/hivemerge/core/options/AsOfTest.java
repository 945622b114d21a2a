package org.hivemerge.core.options;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import org.junit.jupiter.api.Test;

class AsOfTest {
  @Test
  void aBoundaryReachesAPointInItsOwnType() {
    AsOf noon = AsOf.parse(Option.OPEN_END, "9999-12-31 12:00:00");
    assertThat(noon.isReachedBy(LocalDate.of(9999, 12, 31))).isTrue();
    assertThat(noon.isReachedBy(LocalDate.of(9999, 12, 30))).isFalse();
    assertThat(noon.isReachedBy(LocalDateTime.of(9999, 12, 31, 12, 0))).isTrue();
    assertThat(noon.isReachedBy(LocalDateTime.of(9999, 12, 31, 11, 59))).isFalse();

    AsOf number = AsOf.parse(Option.OPEN_END, "99");
    assertThat(number.isReachedBy(BigDecimal.valueOf(99))).isTrue();
    assertThat(number.isReachedBy(BigDecimal.valueOf(98))).isFalse();
  }
}
