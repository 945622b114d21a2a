package org.hivemerge.hive.scripts;

import java.util.Collections;
import java.util.List;
import org.hivemerge.core.columns.Trust;
import org.hivemerge.core.jobs.Job;
import org.hivemerge.core.jobs.Merge;
import org.hivemerge.core.jobs.Phase;
import org.hivemerge.core.jobs.Result;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.hive.sql.HivePipeline;
import org.hivemerge.hive.sql.ScriptSession;
import org.hivemerge.hive.sql.WrittenPlan;

/** Gives a merge as a {@link WrittenPlan}. */
final class PlanJob extends Job {
  private final ScriptSession script;

  PlanJob(ScriptSession session, HivePipeline pipeline) {
    super(session, pipeline);
    script = session;
  }

  @Override
  public List<Phase> phases() {
    return Collections.singletonList(new Phase("show", () -> ""));
  }

  @Override
  public Result result() {
    MergeOptions options = session.options(TableSchema::properties);
    WrittenPlan plan = new WrittenPlan(new Merge(options, session.catalog(), Trust.FULL), script);
    if (options.dryRun()) {
      throw Option.DRY_RUN.refuse("belongs to a run of the plan, and not to its writing.");
    }
    return Result.of(Collections.singletonMap("script", plan.script()));
  }
}
