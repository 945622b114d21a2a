package org.hivemerge.core.plan;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.hivemerge.core.timeline.Edit;
import org.hivemerge.core.timeline.Verdict;

/**
 * An edit as the apply statement gets it: with the stored rows that it must be joined to, so that
 * the step sees whatever another writer did to the key in the meantime.
 */
public final class StagedEdit<T> {
  /** The action of a row that changes nothing, and only shows that its key has no open version. */
  static final String PROBE = "probe";

  /**
   * The action of a fetched row that takes the place of a stored one, and so keeps its ignored
   * columns.
   */
  static final String MOVE = "move";

  /** Which of the key's rows a staged row is joined to. */
  enum Joins {
    /** Those that are open, or end after as_of. */
    OPEN,
    /** Those that end at as_of. */
    ENDED,
    /** The one with the edited version's start. */
    START,
    /** None, because another edit of the key stands guard, or the merge watches the whole table. */
    NOTHING
  }

  private final String action;
  private final Joins joins;
  private final Edit<T> edit;

  private StagedEdit(String action, Joins joins, Edit<T> edit) {
    this.action = action;
    this.joins = joins;
    this.edit = edit;
  }

  /**
   * Unless events are spliced, exactly one of the staged rows looks at the key's open rows.
   *
   * @param rewrites true if a version gets its end by being removed and copied
   */
  public static <T> List<StagedEdit<T>> of(Verdict<T> verdict, boolean spliced, boolean rewrites) {
    List<StagedEdit<T>> staged = new ArrayList<>(2);
    boolean alone = verdict.edits().size() == 1;
    for (Edit<T> edit : verdict.edits()) {
      Joins joins = spliced ? Joins.START : Joins.OPEN;
      if (edit.addsRow() && (spliced || !alone)) {
        joins = Joins.NOTHING;
      } else if (edit.action() == Edit.Action.REOPEN && !spliced) {
        joins = Joins.ENDED;
        if (alone) {
          staged.add(new StagedEdit<>(PROBE, Joins.OPEN, edit));
        }
      }
      for (Edit<T> part : rewrites ? edit.withoutUpdate() : Collections.singletonList(edit)) {
        boolean isRewrittenRow = part.addsRow() && !edit.addsRow();
        staged.add(
            new StagedEdit<>(
                Findings.label(part.action()), isRewrittenRow ? Joins.NOTHING : joins, part));
      }
    }
    return staged;
  }

  public String action() {
    return action;
  }

  public String joins() {
    return Findings.label(joins);
  }

  public Edit<T> edit() {
    return edit;
  }
}
