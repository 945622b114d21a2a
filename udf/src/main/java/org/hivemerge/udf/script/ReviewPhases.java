package org.hivemerge.udf.script;

import java.util.Collections;
import org.hivemerge.core.jobs.Merge;
import org.hivemerge.core.jobs.Period;
import org.hivemerge.core.jobs.Review;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.hive.sql.Phase;
import org.hivemerge.hive.sql.PhasePlan;
import org.hivemerge.hive.sql.ReviewPlan;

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
      Merge merge = merge();
      return plan(merge).listEdits(merge, state.findings());
    }
    if (state.isAt(Phase.DIFF_LIST)) {
      return plan(merge()).show(found(), false, Collections.emptySet());
    }
    MergeOptions options = state.historyOptions(Option.SINCE, Option.UNTIL, Option.LIMIT);
    Period period = Period.ofChanges(options, state.catalog);
    ReviewPlan plan =
        new ReviewPlan(options, period.target(), state.catalog, state.server, state.workTables());
    if (phase == Phase.CHANGES) {
      return plan.listRecorded(period);
    }
    return plan.show(
        found(),
        true,
        Review.overwritten(options, state.jobIfAny().map(job -> job.record().meaning())));
  }

  ReviewPlan plan(Merge merge) {
    return new ReviewPlan(
        merge.options(), merge.target(), state.catalog, state.server, state.workTables());
  }

  private Merge merge() {
    return new Merge(state.mergeOptions(), state.catalog, state.job().trust());
  }

  private boolean found() {
    TableName changes = state.workTables().changes();
    return state.contents().exists(changes) && state.contents().rows(changes) > 0;
  }
}
