package org.hivemerge.core.timeline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class SequenceOrderTest {
  @Test
  void theEncodingIsFrozen() {
    assertThat(
            SequenceOrder.of(
                List.of(
                    new BigDecimal("120.50"),
                    BigDecimal.ZERO,
                    new BigDecimal("-0.05"),
                    "é",
                    true,
                    0.5)))
        .isEqualTo("P50031205.O.N50004:.Tc3a9.P50011.P50005.");
    assertThat(
            SequenceOrder.of(
                List.of(LocalDate.of(1970, 1, 2), LocalDateTime.of(1970, 1, 2, 0, 0, 0, 5))))
        .isEqualTo("P5005864.P500586400000000005.");
  }

  @Test
  void aValueWithoutAPlaceGivesNoOrder() {
    for (Object value : Arrays.asList(null, Double.NaN, Float.NEGATIVE_INFINITY)) {
      assertThat(SequenceOrder.of(Arrays.asList(BigDecimal.ONE, value))).isNull();
    }
  }

  @Property(seed = "1", tries = 5_000)
  void ordersSortAsTheirValues(
      @ForAll("numbers") BigDecimal a,
      @ForAll("texts") String x,
      @ForAll("numbers") BigDecimal b,
      @ForAll("texts") String y) {
    int byNumber = a.compareTo(b);
    int byText = Arrays.compareUnsigned(x.getBytes(UTF_8), y.getBytes(UTF_8));

    assertThat(compare(List.of(a, x), List.of(b, y)))
        .isEqualTo(Integer.signum(byNumber != 0 ? byNumber : byText));
    assertThat(compare(List.of(x, a), List.of(y, b)))
        .isEqualTo(Integer.signum(byText != 0 ? byText : byNumber));
    assertThat(SequenceOrder.of(List.of(a, x)).compareTo(SequenceOrder.before(b)) >= 0)
        .isEqualTo(byNumber >= 0);
    assertThat(SequenceOrder.of(List.of(a, x)).compareTo(SequenceOrder.after(b)) < 0)
        .isEqualTo(byNumber <= 0);
  }

  @Provide
  Arbitrary<BigDecimal> numbers() {
    return Combinators.combine(
            Arbitraries.integers().between(-120, 120), Arbitraries.of(-30, -1, 0, 1, 2, 30))
        .as((digits, scale) -> BigDecimal.valueOf(digits, scale));
  }

  @Provide
  Arbitrary<String> texts() {
    return Arbitraries.strings().withChars('\0', '.', 'a', '~', 'é').ofMaxLength(3);
  }

  private static int compare(List<Object> first, List<Object> second) {
    return Integer.signum(SequenceOrder.of(first).compareTo(SequenceOrder.of(second)));
  }
}
