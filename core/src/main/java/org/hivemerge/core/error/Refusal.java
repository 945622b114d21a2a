package org.hivemerge.core.error;

import java.util.Iterator;
import java.util.ServiceLoader;

/**
 * A merge or a statement that must not go ahead. Its message is one line, which says why and what
 * to do.
 */
public class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1L;
  private static final Factory FACTORY = factory();

  /** An engine's jar offers one as a service, so that its refusals are that engine's errors too. */
  public interface Factory {
    Refusal make(ErrorCode code, String detail);
  }

  private final ErrorCode code;
  private final String detail;

  protected Refusal(ErrorCode code, String detail) {
    super(code.message(detail));
    this.code = code;
    this.detail = detail;
  }

  public static Refusal of(ErrorCode code, String detail) {
    return FACTORY.make(code, detail);
  }

  public static Refusal of(ErrorCode code, String detail, Throwable cause) {
    Refusal refusal = of(code, detail);
    refusal.initCause(cause);
    return refusal;
  }

  /** Takes what has happened, such as "dw.customer changed". */
  public static Refusal conflict(String what) {
    return of(
        ErrorCode.MERGE_CONFLICT,
        what + " during the merge, and nothing was written. Run the merge again.");
  }

  public ErrorCode code() {
    return code;
  }

  public Refusal followedBy(String sentence) {
    return of(code, detail + " " + sentence);
  }

  private static Factory factory() {
    Iterator<Factory> offered =
        ServiceLoader.load(Factory.class, Refusal.class.getClassLoader()).iterator();
    return offered.hasNext() ? offered.next() : Refusal::new;
  }
}
