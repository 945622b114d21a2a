package org.hivemerge.udf.session;

import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.plan.CheckPlan;
import org.hivemerge.core.plan.Phase;
import org.hivemerge.core.plan.RehashPlan;
import org.hivemerge.core.plan.WrittenPlan;

/** The work of the stages of rehash.hql, check.hql and plan.hql. */
final class UpkeepStages {
  private final ScriptState state;

  UpkeepStages(ScriptState state) {
    this.state = state;
  }

  Phase enter(Stage stage) {
    String finish = Stage.REPORT.call();
    switch (stage) {
      case COMPARE:
        return rehash().count();
      case REMAP:
        return rehash().remap(state.findings(), Stage.WRITE.call());
      case REHASH:
        return rehash().update(state.findings(), Stage.WRITE.call(), finish);
      case CHECK:
        return new CheckPlan(
                new MergeOptions(state.given(CheckPlan::defaultsFor), state.start()), state.catalog)
            .audit(finish);
      case PLAN:
        return new WrittenPlan(state.mergeOptions(), state.catalog).report(finish);
      default:
        throw new AssertionError(stage);
    }
  }

  void complete() {
    rehash().requireColumnAdded();
  }

  private RehashPlan rehash() {
    return new RehashPlan(state.mergeOptions(), state.catalog, state.workTables());
  }
}
