package org.hivemerge.udf.script;

import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.plan.CheckPlan;
import org.hivemerge.core.plan.PhasePlan;
import org.hivemerge.core.plan.RehashPlan;
import org.hivemerge.core.plan.WrittenPlan;

/** The work of the phases of rehash.hql, check.hql and plan.hql. */
final class UpkeepPhases {
  private final ScriptState state;

  UpkeepPhases(ScriptState state) {
    this.state = state;
  }

  PhasePlan enter(Phase phase) {
    String finish = Phase.REPORT.call();
    switch (phase) {
      case COMPARE:
        return rehash().count();
      case REMAP:
        return rehash().remap(state.findings(), Phase.WRITE.call());
      case REHASH:
        return rehash().update(state.findings(), Phase.WRITE.call(), finish);
      case CHECK:
        return new CheckPlan(
                new MergeOptions(state.given(CheckPlan::defaultsFor), state.start()), state.catalog)
            .audit(finish);
      case PLAN:
        return new WrittenPlan(state.mergeOptions(), state.catalog).report(finish);
      default:
        throw new AssertionError(phase);
    }
  }

  void complete() {
    rehash().requireColumnAdded();
  }

  private RehashPlan rehash() {
    return new RehashPlan(state.mergeOptions(), state.catalog, state.workTables());
  }
}
