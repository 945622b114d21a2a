package org.hivemerge.spark.store;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.channels.ClosedByInterruptException;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.jspecify.annotations.Nullable;

/** Words a file system's failures as refusals. */
public final class FileErrors {
  private FileErrors() {}

  public static RuntimeException reading(Object path, IOException cause) {
    // A local file that may not be read is reported as missing too.
    if (cause instanceof FileNotFoundException
        && !String.valueOf(cause.getMessage()).contains("Permission denied")) {
      return Refusal.of(
          ErrorCode.MERGE_SNAPSHOT_GONE,
          path
              + " was removed after the statement had chosen it. Run the statement again, on a new"
              + " DataFrame.",
          cause);
    }
    return failed("read " + path, cause);
  }

  public static RuntimeException writing(Object path, IOException cause) {
    return failed("write " + path, cause);
  }

  private static RuntimeException failed(String purpose, IOException cause) {
    if (isInterrupt(cause)) {
      return Pause.cancelled(cause);
    }
    return Refusal.of(
        ErrorCode.MERGE_FILE_ERROR,
        "Could not "
            + purpose
            + ": "
            + cause.toString().split("\n", 2)[0]
            + ". Check the file system, and the rights of Spark's user on the table's folder. Without those, a job can take the option url.",
        cause);
  }

  /** A timeout has the class of an interrupt, and is none. */
  private static boolean isInterrupt(@Nullable Throwable failure) {
    return failure != null
        && (failure instanceof InterruptedException
            || failure instanceof ClosedByInterruptException
            || failure.getClass() == InterruptedIOException.class
            || isInterrupt(failure.getCause()));
  }
}
