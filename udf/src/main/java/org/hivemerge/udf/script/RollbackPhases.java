package org.hivemerge.udf.script;

import org.hivemerge.core.jobs.Rollback;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.record.Job;
import org.hivemerge.hive.session.RewriteHazards;
import org.hivemerge.hive.sql.Phase;
import org.hivemerge.hive.sql.PhasePlan;
import org.hivemerge.hive.sql.RollbackPlan;

/** The work of rollback.hql's phases. */
final class RollbackPhases {
  private final ScriptState state;
  private final Rollback rollback;
  private final RollbackPlan plan;

  RollbackPhases(ScriptState state) {
    this.state = state;
    rollback = new Rollback(state.historyOptions(Option.SINCE), state.catalog);
    plan = new RollbackPlan(rollback, state.catalog, state.server, state.workTables());
  }

  PhasePlan enter(Phase phase) {
    switch (phase) {
      case ROLLBACK:
        RewriteHazards.requireNone(state.session, rollback.options().target());
        if (!rollback.options().dryRun()) {
          state.announce(Job.Kind.ROLLBACK);
        }
        rollback.requireFitting(state.openJob().record().meaning());
        state.commit.watchOnly(rollback.watched());
        return plan.find();
      case ROLLBACK_COUNT:
        return plan.count();
      case ROLLBACK_RESERVE:
        return plan.reserve(state.findings());
      case ROLLBACK_NOTE:
        return plan.note(state.findings());
      case ROLLBACK_APPLY:
        PhasePlan apply = plan.apply(state.findings());
        rollback.start(state.job(), state.findings());
        return apply;
      case ROLLBACK_FORGET:
        return plan.forget(state.findings());
      default:
        throw new AssertionError(phase);
    }
  }

  void complete() {
    rollback.finish(state.job(), state.commit.ownWrites(state.target()));
  }
}
