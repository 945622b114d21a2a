package org.hivemerge.core.acid;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.hivemerge.core.acid.AcidFolder.Kind;
import org.hivemerge.core.ledger.CommittedIds;
import org.junit.jupiter.api.Test;

class SnapshotTest {
  private static final CommittedIds TRANSACTIONS = CommittedIds.parse("100:90:80");

  @Test
  void namesRoundTrip() {
    assertThat(AcidFolder.name(Kind.BASE, 7, 3)).isEqualTo("base_0000007");
    assertThat(AcidFolder.name(Kind.DELTA, 7, 3)).isEqualTo("delta_0000007_0000007_0003");
    AcidFolder deletes = AcidFolder.parse(AcidFolder.name(Kind.DELETE_DELTA, 12345678, 4095));
    assertThat(List.of(deletes.kind(), deletes.lastWrite(), deletes.statement()))
        .containsExactly(Kind.DELETE_DELTA, 12345678L, 4095);
    assertThat(AcidFolder.parse("base_-9223372036854775808_v0000005").lastWrite()).isZero();
    assertThat(AcidFolder.parse("HIVE_UNION_SUBDIR_1")).isNull();
  }

  @Test
  void takesEveryStatementOfACommittedWriteAndNoneOfAnother() {
    assertThat(
            choose(
                "4:3:2",
                "delta_1_1_0 delta_1_1_1 delete_delta_1_1_1 delta_2_2_0 delta_3_3_0 delta_4_4_0 delta_5_5_0"))
        .isEqualTo("delta_1_1_0 delta_1_1_1 delta_4_4_0 delete_delta_1_1_1");
  }

  @Test
  void aCompactionCountsOnceItsTransactionHasCommitted() {
    String deltas = " delta_1_1_0 delta_2_2_0";
    assertThat(choose("2::", "base_2_v70" + deltas)).isEqualTo("base_2_v70");
    assertThat(choose("2::", "delta_1_2_v70 delta_1_2_v60" + deltas)).isEqualTo("delta_1_2_v70");
    for (String unfinished : List.of("base_2_v80", "base_2_v90", "base_2_v101", "delta_1_2_v90")) {
      assertThat(choose("2::", unfinished + deltas)).isEqualTo(deltas.trim());
    }
  }

  @Test
  void keepsTheOldDeletesWhileHive3HasMovedOnlyTheCompactedDelta() {
    assertThat(choose("2::", "delta_1_2 delta_1_1_0 delta_2_2_0 delete_delta_2_2_0"))
        .isEqualTo("delta_1_2 delete_delta_2_2_0");
  }

  @Test
  void anOverwriteNeedsItsOwnWriteAndACompactedBaseNeedsAllBefore() {
    List<AcidFolder> folders = folders("base_3 delta_1_1_0");
    Snapshot secondOpen = new Snapshot(CommittedIds.parse("3:2:"), TRANSACTIONS, false);
    Snapshot thirdAborted = new Snapshot(CommittedIds.parse("3::3"), TRANSACTIONS, false);

    assertThat(secondOpen.choose(folders, base -> false)).hasToString("[base_3]");
    assertThat(secondOpen.choose(folders, base -> true)).hasToString("[delta_1_1_0]");
    assertThat(thirdAborted.choose(folders, base -> false)).hasToString("[delta_1_1_0]");
    assertThat(thirdAborted.choose(folders, base -> true)).hasToString("[base_3]");
  }

  @Test
  void refusesIfTheCleanerMayHaveTakenItsFolders() {
    Snapshot unguarded = new Snapshot(CommittedIds.parse("3::3"), TRANSACTIONS, true);
    for (String newer : List.of("base_4", "base_4_v101", "delta_1_4_v101")) {
      assertThatThrownBy(() -> unguarded.choose(folders(newer), base -> false))
          .hasMessageStartingWith("MERGE_SNAPSHOT_GONE: The folder " + newer);
    }
    assertThat(unguarded.choose(folders("base_3 base_4_v80 delta_4_4_0"), base -> false)).isEmpty();
  }

  /** Hive 3's compactions are visible at once, even those of writes that the snapshot lacks. */
  @Property(seed = "1")
  void everyCommittedWriteIsReadExactlyOnce(@ForAll long seed) {
    Random random = new Random(seed);
    int last = 1 + random.nextInt(12);
    List<AcidFolder> folders = new ArrayList<>();
    int compacted = 0;
    for (int write = 1; write <= last; write++) {
      folders.add(AcidFolder.parse("delta_" + write + "_" + write + "_0"));
      if (random.nextInt(5) == 0) {
        folders.add(AcidFolder.parse("base_" + write));
        compacted = write;
      } else if (random.nextInt(4) == 0) {
        folders.add(AcidFolder.parse("delta_" + (compacted + 1) + "_" + write));
      }
    }
    Collections.shuffle(folders, random);
    long highest = random.nextInt(last + 1);
    Set<Long> open = new HashSet<>();
    Set<Long> aborted = new HashSet<>();
    LongStream.rangeClosed(1, highest)
        .filter(write -> random.nextInt(4) == 0)
        .forEach(write -> (random.nextBoolean() ? open : aborted).add(write));
    CommittedIds writes = new CommittedIds(highest, open, aborted);
    Snapshot snapshot = new Snapshot(writes, TRANSACTIONS, false);

    List<Long> read = new ArrayList<>();
    for (AcidFolder folder : snapshot.choose(folders, base -> true)) {
      LongStream.rangeClosed(Math.max(1, folder.firstWrite()), folder.lastWrite())
          .filter(write -> folder.kind() != Kind.BASE || !aborted.contains(write))
          .filter(write -> !snapshot.needsRowCheck(folder) || writes.isCommitted(write))
          .forEach(read::add);
    }

    assertThat(read)
        .isEqualTo(LongStream.rangeClosed(1, last).filter(writes::isCommitted).boxed().toList());
  }

  private static String choose(String writes, String names) {
    Snapshot snapshot = new Snapshot(CommittedIds.parse(writes), TRANSACTIONS, false);
    return snapshot.choose(folders(names), base -> false).toString().replaceAll("[\\[\\],]", "");
  }

  private static List<AcidFolder> folders(String names) {
    return Arrays.stream(names.split(" ")).map(AcidFolder::parse).toList();
  }
}
