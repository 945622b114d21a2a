package org.hivemerge.core.error;

/**
 * A merge or a statement that must not go ahead. Its message is one line, which says why and what
 * to do.
 */
public final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final ErrorCode code;
  private final String detail;

  public Refusal(ErrorCode code, String detail) {
    super(code.message(detail));
    this.code = code;
    this.detail = detail;
  }

  public Refusal(ErrorCode code, String detail, Throwable cause) {
    this(code, detail);
    initCause(cause);
  }

  /** Takes what has happened, such as "dw.customer changed". */
  public static Refusal conflict(String what) {
    return new Refusal(
        ErrorCode.MERGE_CONFLICT,
        what + " during the merge, and nothing was written. Run the merge again.");
  }

  public ErrorCode code() {
    return code;
  }

  public Refusal followedBy(String sentence) {
    return new Refusal(code, detail + " " + sentence);
  }
}
