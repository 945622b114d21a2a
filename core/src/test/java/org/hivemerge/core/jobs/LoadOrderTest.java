package org.hivemerge.core.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.hivemerge.core.schema.TableName;
import org.junit.jupiter.api.Test;

class LoadOrderTest {
  @Test
  void aTableFollowsThoseThatItReadsButNeitherItselfNorItsStagingTables() {
    Map<TableName, Set<TableName>> reads =
        Map.of(
            table(1), Set.of(table(3), table(9)), table(2), Set.of(table(2)), table(3), Set.of());

    assertThat(LoadOrder.of(reads)).hasToString("{db.t3=[], db.t1=[db.t3], db.t2=[]}");
  }

  @Property(seed = "1")
  void evenInACircleEachTableComesOnceAndWaitsOnlyForEarlierOnes(
      @ForAll long seed, @ForAll boolean circles) {
    Random random = new Random(seed);
    Map<TableName, Set<TableName>> reads = new HashMap<>();
    for (int i = 0; i < 8; i++) {
      reads.put(
          table(i),
          random
              .ints(2, circles ? 0 : i + 1, 10)
              .mapToObj(LoadOrderTest::table)
              .collect(Collectors.toSet()));
    }

    Set<TableName> earlier = new HashSet<>();
    LoadOrder.of(reads)
        .forEach(
            (target, awaited) -> {
              Set<TableName> read = new HashSet<>(reads.get(target));
              read.retainAll(circles ? earlier : reads.keySet());
              assertThat(awaited).hasSameElementsAs(read).isSubsetOf(earlier);
              earlier.add(target);
            });
    assertThat(earlier).isEqualTo(reads.keySet());
  }

  private static TableName table(int number) {
    return new TableName("db", "t" + number);
  }
}
