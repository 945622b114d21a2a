package org.hivemerge.core.timeline;

import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The decision on one key: an outcome with the edits that bring it about, or a problem. */
public final class Verdict<T> {
  private final Outcome outcome;
  private final List<Edit<T>> edits;
  private final @Nullable Problem problem;

  private Verdict(Outcome outcome, List<Edit<T>> edits, @Nullable Problem problem) {
    this.outcome = outcome;
    this.edits = Collections.unmodifiableList(edits);
    this.problem = problem;
  }

  static <T> Verdict<T> of(Outcome outcome, List<Edit<T>> edits) {
    return new Verdict<>(outcome, edits, null);
  }

  static <T> Verdict<T> unchanged() {
    return of(Outcome.UNCHANGED, Collections.emptyList());
  }

  public static <T> Verdict<T> refused(Problem problem) {
    return new Verdict<>(Outcome.UNCHANGED, Collections.emptyList(), problem);
  }

  public Outcome outcome() {
    return outcome;
  }

  public List<Edit<T>> edits() {
    return edits;
  }

  public @Nullable Problem problem() {
    return problem;
  }
}
