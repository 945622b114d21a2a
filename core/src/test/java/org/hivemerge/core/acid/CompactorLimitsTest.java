package org.hivemerge.core.acid;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class CompactorLimitsTest {
  @Property(seed = "1")
  void aWriteIsCutExactlyIfItsTwoFoldersFallIntoTwoSlices(@ForAll long seed) {
    Random random = new Random(seed);
    int perSlice = 2 + random.nextInt(9);
    int earlier = random.nextInt(40);

    assertThat(CompactorLimits.wouldCutNextWrite(earlier, perSlice))
        .isEqualTo(earlier / perSlice != (earlier + 1) / perSlice);
  }
}
