package org.hivemerge.spark.files;

import java.io.FileNotFoundException;
import java.io.IOException;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;

/** Words a file system's failures as refusals. */
public final class FileErrors {
  private FileErrors() {}

  public static Refusal reading(Object path, IOException cause) {
    // A local file that may not be read is reported as missing too.
    if (cause instanceof FileNotFoundException
        && !String.valueOf(cause.getMessage()).contains("Permission denied")) {
      return new Refusal(
          ErrorCode.MERGE_SNAPSHOT_GONE,
          path
              + " was removed after the statement had chosen it. Run the statement again, on a new"
              + " DataFrame.",
          cause);
    }
    return failed("read " + path, cause);
  }

  public static Refusal writing(Object path, IOException cause) {
    return failed("write " + path, cause);
  }

  private static Refusal failed(String purpose, IOException cause) {
    return new Refusal(
        ErrorCode.MERGE_FILE_ERROR,
        "Could not "
            + purpose
            + ": "
            + cause.toString().split("\n", 2)[0]
            + ". Check the file system, and the rights of Spark's user on the table's folder.",
        cause);
  }
}
