package org.hivemerge.udf.script;

import org.hivemerge.core.jobs.Audit;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.hivesql.merge.WrittenPlan;
import org.hivemerge.hivesql.script.Phase;
import org.hivemerge.hivesql.script.PhasePlan;
import org.hivemerge.hivesql.upkeep.CheckPlan;
import org.hivemerge.hivesql.upkeep.RehashPlan;
import org.hivemerge.udf.hazards.RewriteHazards;

/** The work of the phases of rehash.hql, check.hql and plan.hql. */
final class UpkeepPhases {
  private final ScriptState state;

  UpkeepPhases(ScriptState state) {
    this.state = state;
  }

  PhasePlan enter(Phase phase) {

    switch (phase) {
      case COMPARE:
        PhasePlan count = rehash().count();
        RewriteHazards.requireNone(state.session, state.mergeOptions().target());
        return count;
      case REMAP:
        return rehash().remap(state.findings());
      case REHASH:
        return rehash().update(state.findings());
      case CHECK:
        return new CheckPlan(
                new MergeOptions(state.given(Audit::defaultsFor), state.start()),
                state.catalog,
                state.server)
            .audit();
      case PLAN:
        return new WrittenPlan(state.mergeOptions(), state.catalog, state.server).report();
      default:
        throw new AssertionError(phase);
    }
  }

  void complete() {
    rehash().requireColumnAdded();
  }

  private RehashPlan rehash() {
    return new RehashPlan(state.mergeOptions(), state.catalog, state.server, state.workTables());
  }
}
