package org.hivemerge.udf.script;

import java.util.List;
import java.util.Objects;
import org.hivemerge.core.columns.Trust;
import org.hivemerge.core.jobs.Audit;
import org.hivemerge.core.jobs.Rehash;
import org.hivemerge.core.jobs.Review;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.record.Job;
import org.hivemerge.core.record.TableRecord;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.core.sidetables.SideTableNames;
import org.hivemerge.hive.session.Abilities;
import org.hivemerge.hive.session.RewriteHazards;
import org.hivemerge.hive.sql.CheckPlan;
import org.hivemerge.hive.sql.HistoryPlan;
import org.hivemerge.hive.sql.Phase;
import org.hivemerge.hive.sql.PhasePlan;
import org.hivemerge.hive.sql.RehashPlan;
import org.hivemerge.hive.sql.WrittenPlan;

/** The work of the phases of rehash.hql, check.hql, plan.hql and history.hql. */
final class UpkeepPhases {
  private final ScriptState state;

  UpkeepPhases(ScriptState state) {
    this.state = state;
  }

  PhasePlan enter(Phase phase) {

    switch (phase) {
      case COMPARE:
        return beginRehash();
      case REHASH:
        return update();
      case HISTORY:
        return history();
      case CHECK:
        return new CheckPlan(
                new MergeOptions(state.given(Audit::defaultsFor), state.start()),
                state.catalog,
                state.server)
            .audit(leftOver());
      case PLAN:
        return new WrittenPlan(state.mergeOptions(), state.catalog, Trust.FULL, state.server)
            .report();
      default:
        throw new AssertionError(phase);
    }
  }

  void complete() {
    Rehash rehash = rehash();
    plan(rehash).requireColumnAdded();
    rehash.finish(state.job(), state.findings(), state.commit.ownWrites(state.target()));
  }

  private PhasePlan beginRehash() {
    if (!state.mergeOptions().dryRun()) {
      state.announce(Job.Kind.REHASH);
    }
    state.openJob();
    Rehash rehash = rehash();
    rehash.requireFitting(state.job());
    RewriteHazards.requireNone(state.session, state.target());
    return plan(rehash).count();
  }

  private PhasePlan update() {
    Rehash rehash = rehash();
    if (rehash.addsColumn() && Abilities.countsAlterAsWrite()) {
      state.commit.expectAlter(state.target());
    }
    return plan(rehash).update(state.findings());
  }

  private PhasePlan history() {
    TableRecord record = state.job().record();
    state.catalog.requireSelect(state.target());
    int limit = Review.limit(state.outline().get().get(Option.LIMIT), "jobs");
    return HistoryPlan.of(state.target(), record.newestJobs(limit));
  }

  private List<TableName> leftOver() {
    TableSchema target = Objects.requireNonNull(state.catalog.find(state.target()));
    List<TableName> found =
        new SideTableNames(state.catalog, target)
            .leftOver(state.catalog.tablesIn(target.name().database()));
    found.removeIf(side -> !state.catalog.mayDescribe(side));
    return found;
  }

  private Rehash rehash() {
    return new Rehash(state.mergeOptions(), state.catalog, state.job().trust());
  }

  private RehashPlan plan(Rehash rehash) {
    return new RehashPlan(rehash, state.catalog, state.server, state.workTables());
  }
}
