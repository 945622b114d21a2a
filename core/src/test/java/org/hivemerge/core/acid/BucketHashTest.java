package org.hivemerge.core.acid;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.hivemerge.core.schema.ColumnType;
import org.junit.jupiter.api.Test;

/** TypesIT compares the hash of every type with Hive's own. */
class BucketHashTest {
  @Test
  void version1TakesAnIntegerAsItIsAndVersion2Scatters() {
    assertThat(IntStream.rangeClosed(3, 9).map(id -> bucket("int", id, 3, 1)))
        .containsExactly(0, 1, 2, 0, 1, 2, 0);
    assertThat(IntStream.rangeClosed(3, 9).map(id -> bucket("int", id, 3, 2)))
        .containsExactly(2, 2, 1, 2, 0, 1, 0);
    assertThat(bucket("int", null, 3, 2)).isZero();
  }

  @Property(seed = "1")
  void equalValuesShareABucket(
      @ForAll long number, @ForAll String text, @ForAll @IntRange(min = 1, max = 2) int version) {
    BigDecimal decimal = BigDecimal.valueOf(number, 2);

    assertThat(bucket("decimal(30,5)", decimal.setScale(5), 4096, version))
        .isEqualTo(bucket("decimal(30,2)", decimal, 4096, version))
        .isBetween(0, 4095);
    assertThat(bucket("char(255)", (text + "  ").getBytes(UTF_8), 4096, version))
        .isEqualTo(bucket("char(255)", text.getBytes(UTF_8), 4096, version));
  }

  private static int bucket(String type, Object value, int buckets, int version) {
    return new BucketHash(List.of(ColumnType.parse(type)), buckets, version)
        .bucketOf(new Object[] {value});
  }
}
