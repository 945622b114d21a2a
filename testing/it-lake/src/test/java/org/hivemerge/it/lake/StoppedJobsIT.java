package org.hivemerge.it.lake;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A job loses its disk just before its first file, then before its second, and so on. */
class StoppedJobsIT extends LakeTest {
  private static final List<String> BEFORE = List.of("1|a|1|9", "1|c|9|NULL");

  @ParameterizedTest
  @EnumSource(names = {"ICEBERG_2_MERGE_ON_READ", "ICEBERG_3_COPY_ON_WRITE", "DELTA_WITH_VECTORS"})
  void aMergeLeavesTheTargetWholeAndARerunCompletesIt(Format format) throws Exception {
    write(load(format), "1|b|5", "2|x|5");
    options.putAll(
        parse("ledger=" + folder().resolve("ledger").toUri(), "run=monday", "step=load"));

    stopAtEachFile(this::merge, List.of("1|a|1|5", "1|b|5|9", "1|c|9|NULL", "2|x|5|NULL"));

    assertThat(target("sk")).doesNotHaveDuplicates();
    assertThat(faultsInTarget()).isEmpty();
    assertThat(mergeAloud()).anyMatch(line -> line.contains("is skipped"));
  }

  @ParameterizedTest
  @EnumSource(names = {"ICEBERG_3_MERGE_ON_READ", "DELTA"})
  void soDoesAnErasure(Format format) throws Exception {
    load(format);

    stopAtEachFile(() -> call("erase", "target => 'tgt', where => 'id = 1'"), List.of());

    assertThat(sql("SELECT count(*) FROM tgt__events")).containsExactly("0");
    assertThat(merge()).isEqualTo("2|0|0|0|0|0|2|0");
  }

  private Path load(Format format) throws Exception {
    use(format);
    createTarget("sk BIGINT, " + VERSIONS);
    options.putAll(parse("sequence=seq", "version_id=sk"));
    Path rows = stage(EVENTS, "1|a|1", "1|c|9");
    merge();
    return rows;
  }

  private void stopAtEachFile(Interruption job, List<String> after) throws Exception {
    int files = 0;
    while (isStopped(job, files++)) {
      assertThat(Set.copyOf(history())).isIn(Set.copyOf(BEFORE), Set.copyOf(after));
    }
    assertThat(files).isGreaterThan(3);
    assertThat(history()).containsExactlyInAnyOrderElementsOf(after);
  }

  private boolean isStopped(Interruption job, int files) throws Exception {
    AtomicInteger left = new AtomicInteger(files);
    Consumer<String> stop =
        file -> {
          if (left.decrementAndGet() < 0) {
            throw new IllegalStateException("The driver has gone");
          }
        };
    try (AutoCloseable unused = WatchedDisk.watch(lake, stop)) {
      job.happen();
    } catch (Exception failure) {
      if (left.get() >= 0) {
        throw failure;
      }
    }
    return left.get() < 0;
  }
}
