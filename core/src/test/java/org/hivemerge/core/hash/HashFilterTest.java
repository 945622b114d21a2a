package org.hivemerge.core.hash;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HashFilterTest {
  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 1023, 1024, 50_000})
  void holdsItsOwnHashesAndFewOthers(int count) {
    Random random = new Random(count);
    long[] own = random.longs(count).toArray();
    HashFilter filter = new HashFilter(count);
    Arrays.stream(own).forEach(filter::add);

    assertThat(Arrays.stream(own).filter(filter::mayHold)).hasSize(count);
    assertThat(random.longs(100_000).filter(filter::mayHold).count()).isLessThan(333);
  }
}
