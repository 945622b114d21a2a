package org.hivemerge.it.lake;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A micro-batch arrives exactly once, wherever its driver stops. */
class StreamsIT extends LakeTest {
  private Path inbox;

  @ParameterizedTest
  @EnumSource(names = {"ICEBERG_2_MERGE_ON_READ", "DELTA"})
  void aReplayNeverTakesALaterWriteBack(Format format) throws Exception {
    use(format);
    createTarget(ID_NAME + ", row_hash BIGINT");
    inbox = Files.createDirectory(folder().resolve("inbox"));

    send("1,first");
    drain();
    sql("UPDATE tgt SET name = 'mended'");
    forget("commits/0");
    drain();
    assertThat(target("id, name")).containsExactly("1|mended");

    send("1,second");
    stopAfterMark(0);
    assertThat(target("id, name")).containsExactly("1|mended");
    stopAfterMark(1);
    assertThat(target("id, name")).containsExactly("1|second");
    sql("UPDATE tgt SET name = 'mended again'");
    drain();
    assertThat(target("id, name")).containsExactly("1|mended again");

    send("2,third");
    stopAfterMark(1);
    drain();
    assertThat(target("id, name")).containsExactlyInAnyOrder("1|mended again", "2|third");
    assertThat(call("history", "target => 'tgt'").get(0)).contains("|merge|done|");

    forget("commits/2", "offsets/2", "commits/1");
    assertThatThrownBy(this::drain)
        .hasMessageContaining("MERGE_CONFLICT")
        .hasMessageContaining("set back");
  }

  private void send(String line) throws IOException {
    Files.writeString(inbox.resolve(line.replace(',', '-')), line);
  }

  private void forget(String... entries) throws IOException {
    for (String entry : entries) {
      Path file = folder().resolve("checkpoint").resolve(entry);
      Files.delete(file);
      Files.deleteIfExists(file.resolveSibling("." + file.getFileName() + ".crc"));
    }
  }

  /**
   * Once the rows are written, the mark is the first draft, and the job's last record the second.
   */
  private void stopAfterMark(int drafts) throws Exception {
    AtomicInteger left = new AtomicInteger(Integer.MAX_VALUE);
    Consumer<String> stop =
        file -> {
          if (file.endsWith(".parquet") && !file.contains("_delta_log")) {
            left.set(drafts);
          } else if (file.endsWith(".draft") && left.decrementAndGet() < 0) {
            throw new IllegalStateException("The driver has gone");
          }
        };
    try (AutoCloseable unused = WatchedDisk.watch(lake, stop)) {
      assertThatThrownBy(this::drain).hasMessageContaining("The driver has gone");
    }
  }

  private void drain() throws Exception {
    lake.spark
        .readStream()
        .schema(ID_NAME)
        .csv(inbox.toString())
        .writeStream()
        .format("hive-merge")
        .option("target", lake.format.catalog() + "." + database + ".tgt")
        .option("key", "id")
        .option("scd", "1")
        .option("checkpointLocation", folder().resolve("checkpoint").toString())
        .trigger(Trigger.AvailableNow())
        .start()
        .awaitTermination();
  }
}
