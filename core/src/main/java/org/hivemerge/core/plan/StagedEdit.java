package org.hivemerge.core.plan;

import java.util.ArrayList;
import java.util.List;
import org.hivemerge.core.timeline.Edit;
import org.hivemerge.core.timeline.Verdict;
import org.hivemerge.core.timeline.Version;

/**
 * An edit as the apply step gets it: with the stored rows that it must be joined to, so that the
 * step sees whatever another writer did to the key in the meantime.
 */
public final class StagedEdit<T> {
  /** The action of a row that changes nothing, and only shows that its key has no open version. */
  static final String PROBE = "probe";

  /** Which of the key's rows a staged row is joined to. */
  enum Joins {
    /** Those that are open, or end after as_of. */
    OPEN,
    /** Those that end at as_of. */
    ENDED,
    /** None, because another edit of the key stands guard. */
    NOTHING
  }

  private final String action;
  private final Joins joins;
  private final Version<T> version;

  private StagedEdit(String action, Joins joins, Version<T> version) {
    this.action = action;
    this.joins = joins;
    this.version = version;
  }

  /** Stages a verdict's edits so that exactly one row, if there is any, looks at the open rows. */
  public static <T> List<StagedEdit<T>> of(Verdict<T> verdict) {
    List<StagedEdit<T>> staged = new ArrayList<>(2);
    boolean alone = verdict.edits().size() == 1;
    for (Edit<T> edit : verdict.edits()) {
      Joins joins = Joins.OPEN;
      if (edit.action() == Edit.Action.ADD && !alone) {
        joins = Joins.NOTHING;
      } else if (edit.action() == Edit.Action.REOPEN) {
        joins = Joins.ENDED;
        if (alone) {
          staged.add(new StagedEdit<>(PROBE, Joins.OPEN, edit.version()));
        }
      }
      staged.add(new StagedEdit<>(Findings.label(edit.action()), joins, edit.version()));
    }
    return staged;
  }

  public String action() {
    return action;
  }

  public String joins() {
    return Findings.label(joins);
  }

  public Version<T> version() {
    return version;
  }
}
