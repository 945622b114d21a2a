package org.hivemerge.core.error;

/** A merge that must not go ahead. Its message is one line, which says why and what to do. */
public final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final ErrorCode code;
  private final String detail;

  public Refusal(ErrorCode code, String detail) {
    super(code.message(detail));
    this.code = code;
    this.detail = detail;
  }

  public Refusal followedBy(String sentence) {
    return new Refusal(code, detail + " " + sentence);
  }
}
