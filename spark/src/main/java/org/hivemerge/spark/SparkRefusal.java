package org.hivemerge.spark;

import java.util.Collections;
import java.util.Map;
import org.apache.spark.SparkThrowable;
import org.hivemerge.core.Api;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;

/**
 * What this jar throws for a job or a statement that must not go ahead. Its message is one line,
 * which starts with its {@link #code()}. That code is also its error class in Spark.
 *
 * <p>If a task or a stream is refused, Spark's own exception has this one among its causes.
 */
@Api
public final class SparkRefusal extends Refusal implements SparkThrowable {
  private static final long serialVersionUID = 1L;

  /** The service by which each refusal in Spark becomes one of these. */
  public static final class Service implements Refusal.Factory {
    public Service() {}

    @Override
    public Refusal make(ErrorCode code, String detail) {
      return new SparkRefusal(code, detail);
    }
  }

  private SparkRefusal(ErrorCode code, String detail) {
    super(code, detail);
  }

  @Override
  public String getErrorClass() {
    return code().name();
  }

  /** Spark 4's name for the error class. */
  public String getCondition() {
    return getErrorClass();
  }

  @Override
  public Map<String, String> getMessageParameters() {
    return Collections.singletonMap("message", String.valueOf(getMessage()));
  }

  /** Spark 4 would look for it among its own errors. */
  public String getDefaultMessageTemplate() {
    return "<message>";
  }
}
