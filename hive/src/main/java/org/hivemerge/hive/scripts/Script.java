package org.hivemerge.hive.scripts;

import java.util.Arrays;
import java.util.Optional;
import java.util.function.BiFunction;
import org.hivemerge.core.jobs.ChangesJob;
import org.hivemerge.core.jobs.DiffJob;
import org.hivemerge.core.jobs.EraseJob;
import org.hivemerge.core.jobs.EraseStatusJob;
import org.hivemerge.core.jobs.HistoryJob;
import org.hivemerge.core.jobs.Job;
import org.hivemerge.core.jobs.MergeJob;
import org.hivemerge.core.jobs.ReadmitJob;
import org.hivemerge.core.jobs.RehashJob;
import org.hivemerge.core.jobs.RollbackJob;
import org.hivemerge.core.text.Labelled;
import org.hivemerge.hive.sql.HivePipeline;
import org.hivemerge.hive.sql.ScriptSession;

/** The shipped scripts that run a job. The first call of merge_phase names one. */
public enum Script implements Labelled {
  MERGE(MergeJob::new),
  DIFF(DiffJob::new),
  PLAN(PlanJob::new),
  ERASE(EraseJob::new),
  READMIT(ReadmitJob::new),
  ERASE_STATUS(EraseStatusJob::new),
  ROLLBACK(RollbackJob::new),
  REHASH(RehashJob::new),
  CHECK(ServerCheckJob::new),
  CHANGES(ChangesJob::new),
  HISTORY(HistoryJob::new);

  @SuppressWarnings("ImmutableEnumChecker") // It is a constructor.
  private final BiFunction<ScriptSession, HivePipeline, Job> job;

  Script(BiFunction<ScriptSession, HivePipeline, Job> job) {
    this.job = job;
  }

  public static Optional<Script> named(String name) {
    return Arrays.stream(values()).filter(script -> script.label().equals(name)).findAny();
  }

  public Job job(ScriptSession session, HivePipeline pipeline) {
    return job.apply(session, pipeline);
  }
}
