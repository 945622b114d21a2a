package org.hivemerge.core.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class HashSumTest {
  @Property(tries = 200, seed = "1")
  void theHalvesAddUpToTheSumOfTheVerdicts(@ForAll List<Long> hashes) {
    Findings.Total judged = new Findings.Total();
    hashes.forEach(judged::count);
    long high = hashes.stream().mapToLong(hash -> hash / (1L << 32)).sum();
    long low = hashes.stream().mapToLong(hash -> hash % (1L << 32)).sum();

    assertThat(HashSum.parse(high + " " + low)).isEqualByComparingTo(judged.hashSum);
    assertThat(HashSum.parse(judged.hashSum.toPlainString())).isEqualByComparingTo(judged.hashSum);
  }
}
