package org.hivemerge.spark.jobs;

import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.hivemerge.core.columns.Lookup;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.jobs.Job;
import org.hivemerge.core.jobs.MergeJob;
import org.hivemerge.core.jobs.Phase;
import org.hivemerge.core.jobs.Result;
import org.hivemerge.core.jobs.Session;
import org.hivemerge.core.options.GivenOptions;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.spark.store.JobExecution;
import org.hivemerge.spark.store.MicroBatch;
import org.hivemerge.spark.store.SparkErrors;
import org.hivemerge.spark.store.Transaction;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes any {@link Job} from its locks to its commit. */
final class JobRunner {
  private static final Logger LOG = LoggerFactory.getLogger(JobRunner.class);
  private static final int ATTEMPTS = 4;

  private final Request request;
  private final BiFunction<Session, ? super SparkPipeline, Job> kind;
  private final JobSession session;
  private final SparkPipeline pipeline;

  /** Takes a job's constructor. */
  JobRunner(Request request, BiFunction<Session, ? super SparkPipeline, Job> kind) {
    this.request = request;
    this.kind = kind;
    session = new JobSession(request);
    pipeline = new SparkPipeline(session);
  }

  /**
   * The rows that a lost executor has kept may come out otherwise a second time, so all begins
   * again.
   */
  JobResult run() {
    JobRunner runner = this;
    for (int attempt = 1; ; attempt++) {
      try {
        return runner.runOnce();
      } catch (Exception failure) {
        if (attempt == ATTEMPTS
            || !Source.wasLost(failure)
            || !runner.session.commit.committedSoFar().isEmpty()) {
          throw failure;
        }
        LOG.warn(
            "An executor was lost with rows of the source. The job on {} begins again.",
            request.target);
        runner = new JobRunner(request, kind);
      }
    }
  }

  private JobResult runOnce() {
    // Without a target, any other refusal would mislead.
    Lookup.table(session.catalog(), Option.TARGET, request.target);
    Job job = kind.apply(session, pipeline);
    job.announce();
    try {
      return lockAndRun(job);
    } catch (Exception failure) {
      Refusal refusal = SparkErrors.refusalIn(failure).orElse(null);
      if (refusal == null) {
        throw failure;
      }
      String committed = session.commit.committedSoFar().trim();
      throw job.refused(committed.isEmpty() ? refusal : refusal.followedBy(committed));
    } finally {
      request.source.release();
    }
  }

  private JobResult lockAndRun(Job job) {
    List<TableName> written = job.written();
    // No other job needs to know its micro-batches, because it changes nothing the second time.
    MicroBatch batch = job instanceof MergeJob ? request.microBatch : null;
    if (batch != null) {
      refuseOptionsOfOneBatch();
    }
    if (written.isEmpty()) {
      if (request.microBatch != null) {
        throw Option.DRY_RUN.refuse(
            "would move a stream's checkpoint past rows that are not written. Try a DataFrame instead.");
      }
      return request.store.read(transaction -> runIn(transaction, () -> {}, false));
    }
    Transaction transaction =
        request.store.begin(written, request.store.tablesIn(request.source.plan()), batch);
    try {
      return runIn(transaction, this::commit, batch != null);
    } finally {
      transaction.end();
    }
  }

  private JobResult runIn(Transaction transaction, Runnable commit, boolean isMicroBatch) {
    session.enter(transaction);
    Job job = kind.apply(session, pipeline);
    job.open();
    if (!transaction.isNewBatch(session.commit.wasDone())) {
      request.source.runUnlessRead();
      return resultOf(Result.of(session.commit.record().counts()), true, transaction);
    }
    for (Phase phase : job.phases()) {
      if (phase.followsCommit) {
        commit.run();
      }
      String progress = inStage(phase.name, phase::run);
      if (!progress.isEmpty()) {
        LOG.info("{}", progress);
      }
      // Spark also runs a micro-batch just to move time on. It is no snapshot of an empty table.
      if (isMicroBatch && pipeline.hasEmptySource()) {
        return resultOf(job.result(), session.commit.wasDone(), transaction);
      }
    }
    commit.run();
    job.finish();
    transaction.finish();
    return resultOf(job.result(), session.commit.wasDone(), transaction);
  }

  private JobResult resultOf(Result result, boolean wasSkipped, Transaction transaction) {
    return new JobResult(
        result, wasSkipped, transaction.writeIdOf(request.target), transaction.fileSizes());
  }

  private String inStage(String name, Supplier<String> work) {
    return JobExecution.named("Hive Merge: " + name + " " + request.target, work);
  }

  private String commit() {
    return inStage(
        "write",
        () -> {
          pipeline.commit();
          return "";
        });
  }

  /** In a stream they would lose rows or history. */
  private void refuseOptionsOfOneBatch() {
    GivenOptions given = session.given(session.variables(), TableSchema::properties);
    for (Option option : Arrays.asList(Option.AS_OF, Option.RUN, Option.STEP)) {
      if (given.get(option) != null) {
        throw option.refuse("would be the same for every micro-batch of a stream. Leave it out.");
      }
    }
  }
}
