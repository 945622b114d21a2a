package org.hivemerge.spark.jobs;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Collections;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.spark.api.java.JavaRDD;
import org.hivemerge.core.commit.CommitProtocol;
import org.hivemerge.core.commit.Write;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.findings.Findings;
import org.hivemerge.core.findings.Tally;
import org.hivemerge.core.jobs.Merge;
import org.hivemerge.core.jobs.RecordedMerge;
import org.hivemerge.core.ledger.CommittedIds;
import org.hivemerge.core.ledger.Resumption;
import org.hivemerge.core.ledger.RunOptions;
import org.hivemerge.core.ledger.StepRecord;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.record.RecordedJob;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.timeline.Problem;
import org.hivemerge.spark.acid.Attempt;
import org.hivemerge.spark.acid.Protocol;
import org.hivemerge.spark.acid.Writes;
import org.hivemerge.spark.acid.metastore.HiveTable;
import org.hivemerge.spark.acid.read.Scans;
import org.hivemerge.spark.acid.transaction.AcidTransaction;
import org.hivemerge.spark.acid.transaction.Intent;
import org.hivemerge.spark.acid.write.WriteTarget;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes one merge from its locks to its commit. docs/spark-inside.md follows it step by step. */
public final class MergeJob {
  private static final Logger LOG = LoggerFactory.getLogger(MergeJob.class);

  private final Request request;
  private final AcidTransaction transaction;
  private final @Nullable MicroBatch microBatch;
  private final MergeOptions options;
  private final RunOptions run;
  private final MergeSpec spec;
  private final RecordedJob job;
  private final CommitProtocol commit;
  private final String ownToken;
  private final HiveTable target;
  private final Scans scans;

  /** The tables and the time are those after any wait for the locks. */
  private MergeJob(
      Request request,
      Attempt attempt,
      AcidTransaction transaction,
      @Nullable MicroBatch microBatch) {
    this.request = request;
    this.transaction = transaction;
    this.microBatch = microBatch;
    KnownTables tables = new KnownTables(request.settings);
    options = optionsOf(request, tables);
    run = attempt.run;
    commit = attempt.commit;
    ownToken = attempt.ownToken;
    job = attempt.job();
    target = tables.describe(request.target);
    transaction.read(request.settings, target);
    job.open(transaction.seenWrites(request.target));
    spec = new MergeSpec(request, tables, options.start(), run.token(), job.trust());
    scans = request.scans(tables, transaction);
  }

  /** Takes the id of the stream, if there is one, and the number of its micro-batch. */
  public static Counts run(Request request, @Nullable String query, long batch) {
    KnownTables tables = new KnownTables(request.settings);
    Attempt attempt =
        new Attempt(
            request.spark,
            request.settings,
            request.target,
            request.variables,
            tables.find(request.target),
            query == null ? null : MicroBatch.token(query, batch));
    try {
      return Request.refusing(() -> lockAndMerge(request, tables, attempt, query, batch));
    } catch (Refusal refusal) {
      throw attempt.refused(refusal);
    }
  }

  private static Counts lockAndMerge(
      Request request, KnownTables tables, Attempt attempt, @Nullable String query, long batch) {
    MergeOptions options = optionsOf(request, tables);
    if (query != null) {
      MicroBatch.requireSuitable(options);
    }
    Intent intent =
        options.dryRun()
            ? null
            : request.intent(tables, Merge.sideTablesOf(options, request.sideTables(tables)));
    MicroBatch microBatch =
        query == null || intent == null
            ? null
            : new MicroBatch(
                new WriteTarget(request.settings, tables.describe(request.target), false),
                query,
                batch,
                intent);
    return request.within(
        intent,
        transaction -> new MergeJob(request, attempt, transaction, microBatch).openAndMerge());
  }

  private static MergeOptions optionsOf(Request request, KnownTables tables) {
    return new MergeOptions(
        request.options(tables, UnaryOperator.identity()),
        Instant.now().truncatedTo(ChronoUnit.MILLIS));
  }

  private Counts openAndMerge() {
    commit.open(options, run, ownToken);
    if (!commit.noticeOfRollback().isEmpty()) {
      LOG.warn("{}", commit.noticeOfRollback());
    }
    if (microBatch != null && !microBatch.isNew(transaction, commit.wasDone())) {
      request.source.runUnlessRead();
      return new Counts(commit.record().counts(), true, null);
    }
    if (commit.wasDone() && !canCompareBatch()) {
      commit.skip();
      return skipped();
    }
    if (!commit.wasDone()) {
      RecordedMerge.requireFitting(options, job);
    }
    Merge merge = spec.merge();
    MergeWrites.requireWritable(request, merge, target);
    Set<TableName> watched = merge.watched();
    // Deletes by row id guard no key against another writer's insert.
    watched.add(request.target);
    commit.watchSince(
        request.target,
        watched,
        table -> merge.reads(table) ? transaction.seenWrites(table) : CommittedIds.NONE);
    LOG.info("Merging {}", merge.describe());

    Source.Rows source =
        request.source.read(
            request,
            merge.batch().read(),
            options.given().cleaning(),
            options.text(Option.DELETE_WHEN));
    JavaRDD<byte[]> narrow = request.source.keep(Verdicts.narrow(spec, source));
    if (microBatch != null && narrow.count() == 0) {
      // Spark also runs a micro-batch just to move time on. It is no snapshot of an empty table.
      return new Counts(new Findings().countInto(StepRecord.EMPTY).counts(), false, null);
    }
    scans.use(target);
    BatchPartitions.of(spec::merge, source.layout, source.bytes, target)
        .ifPresent(wanted -> scans.confine(request.target, wanted));
    Verdicts verdicts = new Verdicts(request, spec, narrow, scans);
    commit.judged(options, verdicts.findings, false);
    if (commit.isSkipped()) {
      return skipped();
    }
    RecordedMerge recorded = new RecordedMerge(merge, job, verdicts.findings, verdicts.extracts);
    requireSound(merge, verdicts.findings, recorded);
    Long writeId = options.dryRun() ? null : write(merge, verdicts, source, recorded);
    RecordedMerge.finish(options, job, Request.OWN_WRITES);
    commit.finish(request.target, () -> requireNoDuplicates(narrow));
    return new Counts(verdicts.findings.countInto(StepRecord.EMPTY).counts(), false, writeId);
  }

  /** False if the run itself has moved on from the batch of a completed merge. */
  private boolean canCompareBatch() {
    if (!commit.canCompareBatch(request.target, request.tablesBehindSource())) {
      return false;
    }
    try {
      spec.merge();
      return true;
    } catch (Refusal targetWasAltered) {
      return !commit.laterStepChanged(Collections.singleton(request.target));
    }
  }

  private void requireSound(Merge merge, Findings findings, RecordedMerge recorded) {
    merge.requireNoProblem(findings);
    merge.requireAddablePartitions(findings);
    if (recorded.countsStoredRows()) {
      findings.addAll(StoredHashes.count(spec, scans.ofAllPartitions(request.target)));
    }
    recorded.accept();
    if (merge.ids().isPresent()) {
      VersionNumbers.findHighest(merge, scans, findings);
    }
    // It refuses a token that the audit column cannot hold.
    merge.target().stamps().values(options.start(), run.token());
    merge.warning(findings).ifPresent(LOG::warn);
  }

  /** Returns the target's write id, if it got one. */
  private @Nullable Long write(
      Merge merge, Verdicts verdicts, Source.Rows source, RecordedMerge recorded) {
    Findings findings = verdicts.findings;
    Writes writes = new Writes(request.spark, request.settings, transaction);
    new MergeWrites(request, spec, findings, source, scans, writes).plan(verdicts.changes);
    recorded.start(null);
    if (!writes.isEmpty()) {
      boolean writesTarget = merge.writes(findings);
      commit.expect(
          new Write(
              writesTarget ? Write.Kind.TARGET : Write.Kind.SIDE_TABLE,
              writesTarget ? request.target : writes.firstTable(),
              writesTarget));
      writes.publish(() -> commit.claim(Protocol.claimant(request.spark, transaction)));
    }
    if (microBatch != null) {
      microBatch.note(transaction);
    }
    transaction.commit();
    commit.confirm();
    if (findings.rejectedRows() > 0) {
      LOG.warn(
          "{} set aside in {}",
          Messages.count(findings.rejectedRows(), "row"),
          merge.rejected().get().name());
    }
    return writes.writeIdOf(request.target);
  }

  /** Judges the batch again, on a snapshot that holds the other writer's rows too. */
  private void requireNoDuplicates(JavaRDD<byte[]> narrow) {
    Findings again =
        request.afterCommit(
            later -> {
              KnownTables tables = new KnownTables(request.settings);
              request.options(tables, UnaryOperator.identity());
              return new Verdicts(
                      request,
                      new MergeSpec(request, tables, options.start(), run.token(), job.trust()),
                      narrow,
                      request.scans(tables, later))
                  .findings;
            });
    Findings doubled = new Findings();
    for (Problem problem : Arrays.asList(Problem.TWO_OPEN_ROWS, Problem.OVERLAP)) {
      doubled.add(Tally.DOUBLED, again.total(problem));
      again.examples(problem).forEach(key -> doubled.addExample(Tally.DOUBLED, key));
    }
    spec.merge().requireNoDuplicates(doubled);
  }

  private Counts skipped() {
    LOG.warn("{}", Resumption.skipped(commit.record()));
    job.skip(commit.record());
    commit.finish(request.target, () -> {});
    return new Counts(commit.record().counts(), true, null);
  }
}
