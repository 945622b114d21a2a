package org.hivemerge.it.spark.rig;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A stream of CSV files with its checkpoint. */
public record FileStream(Path input, Path checkpoint) {
  public static FileStream in(Path folder) throws IOException {
    return new FileStream(
        Files.createTempDirectory(folder, "input"),
        Files.createTempDirectory(folder, "checkpoint"));
  }

  public void feed(String... lines) throws IOException {
    Files.write(Files.createTempFile(input, "rows", ".csv"), List.of(lines));
  }

  /** Java that runs all that has been fed. The steps change the rows, and the sink starts it. */
  public String code(String columns, String steps, String sink) {
    return """
        spark.readStream().schema("%s").csv("%s")%s.writeStream()
            .option("checkpointLocation", "%s").trigger(Trigger.AvailableNow()).%s.awaitTermination();
        """
        .formatted(columns, input, steps, checkpoint, sink);
  }

  /** As if the driver had died between the table's commit and the checkpoint's. */
  public void forgetCommit(int batch) throws IOException {
    delete("commits", batch);
  }

  /** As if the checkpoint had been restored from before that batch. */
  public void forgetBatch(int batch) throws IOException {
    forgetCommit(batch);
    delete("offsets", batch);
  }

  private void delete(String log, int batch) throws IOException {
    Files.delete(checkpoint.resolve(log + "/" + batch));
    Files.deleteIfExists(checkpoint.resolve(log + "/." + batch + ".crc"));
  }
}
