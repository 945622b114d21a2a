package org.hivemerge.core.acid;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.hivemerge.core.ledger.CommittedIds;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HiddenRowsTest {
  /** Write 5 is open, 7 has aborted, and 10 is still to come. */
  private static final CommittedIds WRITES = CommittedIds.parse("9:5:7");

  @ParameterizedTest
  @CsvSource({
    "delta_1_1_0 delta_2_4, true, false",
    "base_2_v70 delta_3_3_0 delta_3_3_1, false, false",
    "base_8_v70, false, false",
    "base_-9223372036854775808_v70, false, false",
    "delta_1_1_0 delete_delta_2_2_0, false, true",
    "delta_5_5_0, false, true",
    "delta_6_8, false, true",
    "delta_10_10_0, false, true",
    "base_7, false, true",
    "base_2_v70 delta_2_2_0, false, true",
    "base_2_v70 base_1, false, true",
    "base_-9223372036854775808_v70, true, true"
  })
  void rowsHideBehindDeletesAndBasesAndInWritesThatDidNotCommit(
      String names, boolean hasOriginals, boolean hides) {
    List<AcidFolder> folders = Stream.of(names.split(" ")).map(AcidFolder::parse).toList();

    assertThat(HiddenRows.mayBeAmong(folders, hasOriginals, WRITES)).isEqualTo(hides);
  }
}
