package org.hivemerge.spark.store;

import java.util.Optional;
import java.util.function.Supplier;
import org.hivemerge.core.error.Refusal;
import org.jspecify.annotations.Nullable;

/** Spark wraps a task's refusal in errors of its own. */
public final class SparkErrors {
  private SparkErrors() {}

  /** Throws a refusal as it is, wherever the work has met it. */
  public static <T> T unwrapping(Supplier<T> work) {
    try {
      return work.get();
    } catch (Exception failure) {
      // Scala throws checked exceptions without declaring them.
      Refusal refusal = refusalIn(failure).orElse(null);
      if (refusal != null) {
        throw refusal;
      }
      throw failure;
    }
  }

  public static Optional<Refusal> refusalIn(@Nullable Throwable failure) {
    if (failure == null || failure instanceof Refusal) {
      return Optional.ofNullable((Refusal) failure);
    }
    return refusalIn(failure.getCause());
  }
}
