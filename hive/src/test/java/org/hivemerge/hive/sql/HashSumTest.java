package org.hivemerge.hive.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class HashSumTest {
  @Property(tries = 200, seed = "1")
  void theHalvesAddUpToTheSumOfTheDecisions(@ForAll List<Long> hashes) {
    BigDecimal judged =
        hashes.stream().map(BigDecimal::valueOf).reduce(BigDecimal.ZERO, BigDecimal::add);
    long high = hashes.stream().mapToLong(hash -> hash / (1L << 32)).sum();
    long low = hashes.stream().mapToLong(hash -> hash % (1L << 32)).sum();

    assertThat(HashSum.parse(high + " " + low)).isEqualByComparingTo(judged);
    assertThat(HashSum.parse(judged.toPlainString())).isEqualByComparingTo(judged);
  }
}
