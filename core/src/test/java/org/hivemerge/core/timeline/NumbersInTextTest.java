package org.hivemerge.core.timeline;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NumbersInTextTest {
  /** The first text of each pair sorts first by its bytes. */
  @ParameterizedTest
  @CsvSource({
    "10, 9, true",
    "10.5, 9.5, true",
    "mysql-bin.000007:1310, mysql-bin.000007:940, true",
    "mysql-bin.1000000:4, mysql-bin.999999:4, true",
    "bin.12:5, bin.1:5, true",
    "v10, v9, true",
    "0/100, 0/9A, true",
    "2026-1-15, 2026-1-5, true",
    "mysql-bin.000007:940, mysql-bin.000008:4, false",
    "1, 10, false",
    "1.25, 1.5, true",
    "000007.1310, 000007.940, true",
    "1.25, 1.50, false",
    "-1, -2, true",
    "0/100, 0/FF, true",
    "2026-01-05 10:00:00.25, 2026-01-05 10:00:00.5, false",
    "000019A5, 00001A25, false",
    "01HX19K, 01HX1K9, false",
    "ab, b, false"
  })
  void findsTheNumbersThatBytesPutInTheWrongOrder(String first, String second, boolean descending) {
    assertThat(first).isLessThan(second);
    assertThat(
            SequenceOrder.sortsAgainstItsNumbers(
                SequenceOrder.before(first), SequenceOrder.before(second)))
        .isEqualTo(descending);
  }

  @Test
  void takesNoBinaryValueForText() {
    assertThat(
            SequenceOrder.sortsAgainstItsNumbers(
                SequenceOrder.before(new byte[] {0, '1', '2'}),
                SequenceOrder.before(new byte[] {0, '1', ':'})))
        .isFalse();
  }

  @Property(seed = "1", tries = 5_000)
  void objectsToALogPositionExactlyIfItsBytesMislead(@ForAll long seed) {
    Random random = new Random(seed);
    int[] a = {random.nextInt(12), random.nextInt(1200)};
    int[] b = {random.nextInt(12), random.nextInt(1200)};
    String first = "bin." + a[0] + ":" + a[1];
    String second = "bin." + b[0] + ":" + b[1];
    if (first.compareTo(second) < 0) {
      assertThat(NumbersInText.areDescending(first, second)).isEqualTo(Arrays.compare(a, b) > 0);
    }
  }
}
