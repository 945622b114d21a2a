package org.hivemerge.udf.script;

import org.jspecify.annotations.Nullable;

/**
 * A merge that ended before its write, with the line to show its user. It is unchecked, because
 * Hive would report its own checked exception as "wrong arguments".
 */
final class MergeStopped extends RuntimeException {
  private static final long serialVersionUID = 1L;

  MergeStopped(String message, @Nullable Exception cause) {
    super(message, cause);
  }
}
