package org.hivemerge.core.acid;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.HashSet;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class RowIdsTest {
  @Test
  void bucketPropertiesAreHives() {
    assertThat(RowId.bucketProperty(0, 0)).isEqualTo(536870912);
    assertThat(RowId.bucketProperty(2, 1)).isEqualTo(537001985);
    assertThat(RowId.bucketOf(7)).isEqualTo(7);
    assertThatIllegalArgumentException().isThrownBy(() -> RowId.bucketProperty(0, 4096));
  }

  @Property(seed = "1")
  void aBucketComesBackFromItsPropertyAndItsFiles(
      @ForAll @IntRange(max = 4095) int bucket, @ForAll @IntRange(max = 4095) int statement) {
    assertThat(RowId.bucketOf(RowId.bucketProperty(bucket, statement))).isEqualTo(bucket);
    assertThat(BucketFiles.bucketOf(BucketFiles.eventFile(bucket) + "_1")).isEqualTo(bucket);
    assertThat(BucketFiles.bucketOf(BucketFiles.plainFile(bucket) + "_copy_2")).isEqualTo(bucket);
  }

  @Property(seed = "1", tries = 100)
  void deletedRowsAreASet(@ForAll long seed) {
    Random random = new Random(seed);
    DeletedRows deleted = new DeletedRows();
    Set<RowId> model = new HashSet<>();
    long[] edges = {0, 4090, 1L << 33};
    for (int i = 0; i < 2000; i++) {
      long row = edges[random.nextInt(edges.length)] + random.nextInt(130);
      RowId id = new RowId(random.nextInt(2), random.nextInt(2), row);
      assertThat(deleted.contains(id.write(), id.bucketProperty(), row))
          .isEqualTo(model.contains(id));
      if (random.nextInt(3) == 0) {
        deleted.add(id.write(), id.bucketProperty(), row);
        model.add(id);
      }
    }
  }
}
