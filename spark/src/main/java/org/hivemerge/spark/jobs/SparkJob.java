package org.hivemerge.spark.jobs;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.hivemerge.core.jobs.ChangesJob;
import org.hivemerge.core.jobs.DiffJob;
import org.hivemerge.core.jobs.EraseJob;
import org.hivemerge.core.jobs.EraseStatusJob;
import org.hivemerge.core.jobs.HistoryJob;
import org.hivemerge.core.jobs.Job;
import org.hivemerge.core.jobs.MergeJob;
import org.hivemerge.core.jobs.Pipeline;
import org.hivemerge.core.jobs.ReadmitJob;
import org.hivemerge.core.jobs.RehashJob;
import org.hivemerge.core.jobs.RestoreJob;
import org.hivemerge.core.jobs.RollbackJob;
import org.hivemerge.core.jobs.Session;
import org.hivemerge.core.text.Labelled;
import org.hivemerge.spark.store.SparkErrors;

/** The jobs that Spark runs, by the names that users call them. */
@SuppressWarnings("ImmutableEnumChecker") // The fields never change.
public enum SparkJob implements Labelled {
  MERGE(inPhases(MergeJob::new)),
  DIFF(inPhases(DiffJob::new)),
  CHANGES(inPhases(ChangesJob::new)),
  CHECK(inPhases(ClusterCheckJob::new)),
  REHASH(inPhases(RehashJob::new)),
  ROLLBACK(inPhases(RollbackJob::new)),
  RESTORE(SparkJob::restore, RestoreJob.BEFORE),
  ERASE(inPhases(EraseJob::new)),
  READMIT(inPhases(ReadmitJob::new)),
  ERASE_STATUS(inPhases(EraseStatusJob::new)),
  HISTORY(inPhases(HistoryJob::new)),
  COMPACT(CompactJob::run, CompactJob.KIND, CompactJob.WAIT),
  MIGRATE(MigrateJob::run, MigrateJob.VERIFY),
  INIT(
      request -> new InitJob(request).run(),
      InitJob.APPLY,
      InitJob.PARTITION_BY,
      InitJob.OMIT,
      InitJob.KEEP,
      InitJob.TIME_TYPE);

  private final Function<Request, JobResult> work;
  private final List<String> ownArguments;

  SparkJob(Function<Request, JobResult> work, String... ownArguments) {
    this.work = work;
    this.ownArguments = Arrays.asList(ownArguments);
  }

  public JobResult run(Request request) {
    return SparkErrors.unwrapping(() -> work.apply(request));
  }

  /** The names of its arguments that are no options. */
  public List<String> ownArguments() {
    return Collections.unmodifiableList(ownArguments);
  }

  /** Tells whether its source is a batch of changes, which the target's properties may name. */
  public boolean takesBatch() {
    return this == MERGE || this == DIFF || this == INIT;
  }

  /** Tells whether its source is a list of keys. */
  public boolean takesKeys() {
    return this == ERASE || this == READMIT || this == ERASE_STATUS;
  }

  private static JobResult restore(Request request) {
    String before = request.arguments.text(RestoreJob.BEFORE);
    return new JobRunner(
            request,
            (Session session, SparkPipeline pipeline) ->
                new RestoreJob(session, pipeline, pipeline.restorer(), before))
        .run();
  }

  private static Function<Request, JobResult> inPhases(BiFunction<Session, Pipeline, Job> kind) {
    return request -> new JobRunner(request, kind).run();
  }
}
