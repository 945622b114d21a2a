package org.hivemerge.spark.store;

import java.util.Optional;
import org.hivemerge.core.error.Refusal;
import org.jspecify.annotations.Nullable;

/** Spark wraps a task's refusal in errors of its own. */
public final class SparkErrors {
  private SparkErrors() {}

  public static Optional<Refusal> refusalIn(@Nullable Throwable failure) {
    if (failure == null || failure instanceof Refusal) {
      return Optional.ofNullable((Refusal) failure);
    }
    return refusalIn(failure.getCause());
  }
}
