package org.hivemerge.udf.script;

import org.hivemerge.core.jobs.Merge;
import org.hivemerge.core.jobs.Period;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.hivesql.review.ReviewPlan;
import org.hivemerge.hivesql.script.Phase;
import org.hivemerge.hivesql.script.PhasePlan;

/**
 * The work of the phases of changes.hql, and of those that diff.hql does not share with a merge.
 */
final class ReviewPhases {
  private final ScriptState state;

  ReviewPhases(ScriptState state) {
    this.state = state;
  }

  PhasePlan enter(Phase phase) {
    if (phase == Phase.DIFF_LIST) {
      Merge merge = new Merge(state.mergeOptions(), state.catalog);
      return plan(merge).listEdits(merge, state.findings());
    }
    if (state.isAt(Phase.DIFF_LIST)) {
      return plan(new Merge(state.mergeOptions(), state.catalog)).show(found(), false);
    }
    MergeOptions options = state.historyOptions(Option.SINCE, Option.UNTIL, Option.LIMIT);
    Period period = Period.ofChanges(options, state.catalog);
    ReviewPlan plan =
        new ReviewPlan(options, period.target(), state.catalog, state.server, state.workTables());
    return phase == Phase.CHANGES ? plan.listRecorded(period) : plan.show(found(), true);
  }

  ReviewPlan plan(Merge merge) {
    return new ReviewPlan(
        merge.options(), merge.target(), state.catalog, state.server, state.workTables());
  }

  private boolean found() {
    TableName changes = state.workTables().changes();
    return state.contents().exists(changes) && state.contents().rows(changes) > 0;
  }
}
