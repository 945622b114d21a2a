package org.hivemerge.core.jobs;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import org.hivemerge.core.columns.Stamps;
import org.hivemerge.core.commit.CommitProtocol;
import org.hivemerge.core.commit.Write;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.findings.Count;
import org.hivemerge.core.findings.EditKind;
import org.hivemerge.core.findings.StoredHash;
import org.hivemerge.core.ledger.CommittedIds;
import org.hivemerge.core.ledger.Resumption;
import org.hivemerge.core.ledger.RunOptions;
import org.hivemerge.core.ledger.StepField;
import org.hivemerge.core.ledger.StepRecord;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.record.JobEntry;
import org.hivemerge.core.record.MergeTimes;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.core.sidetables.EventMemory;
import org.hivemerge.core.sidetables.EventTable;
import org.hivemerge.core.sidetables.RejectedRows;
import org.hivemerge.core.sidetables.ReservedIds;
import org.jspecify.annotations.Nullable;

/**
 * Merges a batch. All checks come before the first write, and the side tables before the target, so
 * that a rerun completes whatever has stopped halfway.
 */
public class MergeJob extends Job {
  private static final String SCHEMAS = "schemas";
  private static final String EARLIER_MERGES = "earlier_merges";

  /** After these, the merge may have committed, or the metastore would keep us waiting again. */
  private static final Set<ErrorCode> UNRECORDED =
      EnumSet.of(ErrorCode.MERGE_COMMIT_IN_DOUBT, ErrorCode.MERGE_METASTORE_AWAY);

  private final CommitProtocol commit;
  private @Nullable MergeOptions options;
  private @Nullable Merge merge;

  public MergeJob(Session session, Pipeline pipeline) {
    super(session, pipeline);
    commit = session.commit;
  }

  @Override
  public void announce() {
    session
        .outline()
        .ifPresent(
            outline -> {
              Optional.ofNullable(outline.get(Option.LEDGER))
                  .ifPresent(session.notes::putLedgerOfTarget);
              if (!outline.isDryRun()) {
                commit.announce(outline.target(), session.run(), session.ownToken());
                session.recordIfAny().ifPresent(record -> session.announce(JobEntry.Kind.MERGE));
              }
            });
  }

  @Override
  public List<TableName> written() {
    return options().dryRun()
        ? Collections.emptyList()
        : Merge.tablesOf(options(), session.sideTables());
  }

  @Override
  public void open() {
    MergeOptions given = options();
    session.recordIfAny().ifPresent(record -> session.openRecord());
    commit.open(given, run(), session.ownToken());
  }

  @Override
  public List<Phase> phases() {
    List<Phase> phases = phasesBeforeWrites();
    Collections.addAll(
        phases,
        unlessSkipped("remember", this::remember),
        unlessSkipped("reserve", this::reserve),
        unlessSkipped("reject", this::reject),
        unlessSkipped("inherit", this::inherit),
        unlessSkipped("mend", this::mend),
        unlessSkipped("apply", this::apply),
        new Phase("prune", this::prune),
        Phase.afterCommit("verify", this::verify));
    return phases;
  }

  @Override
  public Result result() {
    return Result.of(
        (commit.wasDone() ? commit.record() : findings().countInto(StepRecord.EMPTY)).counts());
  }

  @Override
  public void finish() {
    if (commit.wasDone()) {
      session.recordIfAny().ifPresent(record -> record.skip(commit.record()));
    } else {
      RecordedMerge.finish(options(), session.record(), session.ownWrites());
    }
    commit.finish(
        options().target(), () -> new ProblemReport(merge(), findings()).reportDoubledKeys());
  }

  @Override
  public Refusal refused(Refusal refusal) {
    if (commit.committedSoFar().isEmpty() && !UNRECORDED.contains(refusal.code())) {
      try {
        session.recordIfAny().ifPresent(record -> record.refused(refusal.code()));
      } catch (RuntimeException unrecorded) {
        // The options may name no target, or one that the user may not write.
      }
    }
    return commit.refused(refusal);
  }

  public final MergeOptions options() {
    if (options == null) {
      options = readOptions();
    }
    return options;
  }

  public final Merge merge() {
    if (merge == null) {
      merge = new Merge(options(), session.catalog(), session.record().trust(), earlierMerges());
    }
    return merge;
  }

  MergeOptions readOptions() {
    return session.options(TableSchema::properties);
  }

  RunOptions run() {
    return session.run();
  }

  /** Refuses what only a write would suffer from, and returns the first line of progress. */
  String begin(Merge merge) {
    pipeline.requireWritable(options().target(), true, merge.target().added());
    String notice = commit.noticeOfRollback();
    return "Merging " + merge.describe() + (notice.isEmpty() ? "" : ". " + session.warning(notice));
  }

  final List<Phase> phasesBeforeWrites() {
    return new ArrayList<>(
        Arrays.asList(
            new Phase("prepare", this::prepare),
            unlessSkipped("mark", this::mark),
            unlessSkipped("gather", this::gather),
            unlessSkipped("compare", this::compare),
            unlessSkipped("inspect", this::inspect),
            unlessSkipped("fetch", this::fetch)));
  }

  private Phase unlessSkipped(String name, Function<Merge, String> work) {
    return new Phase(
        name,
        () -> {
          if (commit.isSkipped()) {
            return "";
          }
          merge().requireFingerprint(session.notes.get(SCHEMAS));
          return work.apply(merge());
        });
  }

  private String prepare() {
    if (!commit.wasDone()) {
      RecordedMerge.requireFitting(options(), session.record(), session.catalog());
    } else if (!canCompareBatch()) {
      commit.skip();
      return skipped();
    }
    session.notes.put(SCHEMAS, merge().fingerprint());
    session.notes.put(EARLIER_MERGES, merge().earlierMerges().digest());
    // It refuses a token that the audit column cannot hold.
    newRows();
    String progress = begin(merge());
    pipeline.readSource(merge().pass());
    return progress;
  }

  /** False if the run itself has moved on from the batch of a completed merge. */
  private boolean canCompareBatch() {
    TableName source = options().source();
    if (session.catalog().find(source) == null
        || !commit.canCompareBatch(options().target(), session.tablesBehind(source))) {
      return false;
    }
    try {
      merge();
      return true;
    } catch (Refusal targetWasAltered) {
      return !commit.laterStepChanged(Collections.singleton(options().target()));
    }
  }

  private String mark(Merge merge) {
    Set<TableName> watched = merge.watched();
    if (!pipeline.guardsKeys()) {
      watched.add(options().target());
    }
    commit.watch(
        options().target(),
        watched,
        table -> merge.reads(table) ? session.seenWrites(table) : CommittedIds.NONE);
    if (!merge.pass().listsMilestones()) {
      return "";
    }
    pipeline.listMilestones(merge.pass());
    return "Listing the "
        + (options().isStack() ? "extracts" : "truncations")
        + " of "
        + options().source();
  }

  private String gather(Merge merge) {
    merge.requireOrdered(pipeline.milestones(merge.pass()));
    return pipeline.gather(merge.pass()) ? "Looking up the keys of " + options().source() : "";
  }

  private String compare(Merge merge) {
    pipeline.compare(merge.pass());
    return "Comparing " + options().source() + " with " + options().target();
  }

  private String inspect(Merge merge) {
    commit.compared(options(), findings(), session.knowsStartOf(commit.record().run()));
    if (commit.isSkipped()) {
      return skipped();
    }
    merge.requireSoundBatch(findings());
    merge.ids().ifPresent(ids -> pipeline.findHighestIds(merge.pass(), ids));
    if (recorded().countsStoredRows()) {
      pipeline.compare(merge.passOverHashes());
    }
    return new Completeness(options(), findings())
        .warning()
        .map(session::warning)
        .orElse(
            findings().rejectedRows() == 0
                ? "The batch passed all checks"
                : "The batch has few enough bad rows");
  }

  private String fetch(Merge merge) {
    recorded().accept();
    session
        .record()
        .describe(line -> line.with(JobEntry.Field.STEP, commit.record().get(StepField.STEP)));
    if (!merge.writes(findings())) {
      return "No rows need to be written";
    }
    return pipeline.fetch(merge.pass(), newRows())
        ? "Reading " + Messages.count(findings().rowsToFetch(), "new or changed row")
        : "";
  }

  /** No new column can commit with the rows. None does harm if the merge then fails. */
  private String remember(Merge merge) {
    merge.requireFetched(findings());
    // A snapshot that changes nothing writes nothing, so only the record shows it.
    if (!session.notes.get(EARLIER_MERGES).equals(earlierMerges().digest())) {
      throw Refusal.conflict(options().target() + " was merged by another job");
    }
    if (options().dryRun()) {
      return "";
    }
    String batch = EventMemory.batchName(options(), run().token());
    recorded().start(pipeline.commitsAtOnce() ? null : batch);
    StringJoiner progress = new StringJoiner(". ");
    if (merge.target().gainsColumns()) {
      pipeline.addColumns(options().target(), merge.target().added());
      progress.add("Adding " + Messages.list(merge.target().added()) + " to " + options().target());
    }
    long events = findings().newEvents();
    if (events + findings().keys(EditKind.FORGET) > 0) {
      prepareMemory(merge.memory());
      pipeline.writeEvents(merge.pass(), batch);
      progress.add(
          "Recording " + Messages.count(events, "new event") + " in " + merge.memory().name());
    }
    return progress.toString();
  }

  private void prepareMemory(EventMemory memory) {
    if (memory.isStale()) {
      pipeline.dropStale(memory.name());
    }
    boolean truncates = findings().has(Count.TRUNCATION);
    if (!memory.isUsable()) {
      pipeline.create(memory.definition(truncates));
      return;
    }
    // An earlier merge may have stopped between the two.
    if (!memory.missingFormat(truncates).isEmpty()) {
      pipeline.setProperties(memory.name(), memory.missingFormat(truncates));
    }
    if (memory.holdsValues() && !memory.hasValuesColumn()) {
      pipeline.addColumns(memory.name(), Collections.singletonList(EventTable.VALUES));
    }
  }

  private String reserve(Merge merge) {
    ReservedIds ids = merge.ids().orElse(null);
    if (ids == null || options().dryRun() || !reserve(ids, merge.pass())) {
      return "";
    }
    return "Reserving " + Messages.count(findings().keys(Count.NEW_ID), "id") + " in " + ids.name();
  }

  private String reject(Merge merge) {
    RejectedRows table = merge.rejected().orElse(null);
    if (table == null || options().dryRun() || findings().rejectedRows() == 0) {
      return "";
    }
    createIfMissing(table.exists(), table.definition());
    pipeline.writeRejected(merge.pass(), table, Stamps.writer(options().start(), run().token()));
    return session.warning(
        "Warning: setting "
            + Messages.count(findings().rejectedRows(), "row")
            + " aside in "
            + table.name());
  }

  private String inherit(Merge merge) {
    return options().dryRun()
        ? ""
        : EraseJob.inherit(pipeline, merge.target().table(), merge.erased(), merge.target().key());
  }

  private String mend(Merge merge) {
    if (!merge.mendsHashes(findings())) {
      return "";
    }
    pipeline.mendHashes(merge.passOverHashes(), Write.Kind.SIDE_TABLE);
    return "Mending the hashes of " + Messages.count(StoredHash.outdated(findings()), "row");
  }

  private String apply(Merge merge) {
    if (!merge.writes(findings())) {
      return (options().dryRun() ? "Dry run: " : "Nothing changed: ")
          + options().target()
          + " is not written";
    }
    pipeline.writeTarget(merge.pass(), newRows());
    return "Writing "
        + Messages.count(findings().changedKeys(), "key")
        + " to "
        + options().target();
  }

  /**
   * The bound is recorded first, so that no later merge takes an event whose neighbours are gone.
   * The delete follows even an old bound, because the merge that recorded it may have stopped
   * there.
   */
  private String prune() {
    if (!options().has(Option.OLDEST_EVENT)
        || options().dryRun()
        || (commit.wasDone() && pipeline.commitsAtOnce())) {
      return "";
    }
    EventMemory memory;
    try {
      memory = merge().memory();
    } catch (Refusal tablesHaveMovedOn) {
      // A skipped merge only catches up on its pruning, which the next one does as well.
      if (commit.wasDone()) {
        return "";
      }
      throw tablesHaveMovedOn;
    }
    if (memory.isUsable() || (!commit.wasDone() && findings().newEvents() > 0)) {
      if (!memory.missingBound().isEmpty()) {
        pipeline.setProperties(memory.name(), memory.missingBound());
      }
      pipeline.pruneEvents(merge().pass());
    }
    return "";
  }

  private String verify() {
    if (!commit.overlapped(options().target())) {
      return "";
    }
    pipeline.findDoubledKeys(merge().pass());
    return "Another writer changed "
        + options().target()
        + " at the same time. Looking for duplicates";
  }

  private String skipped() {
    return session.warning(Resumption.skipped(commit.record()));
  }

  final NewRows newRows() {
    return new NewRows(merge().pass(), run().token());
  }

  private MergeTimes earlierMerges() {
    return options().restates() ? session.record().mergeTimes() : MergeTimes.NONE;
  }

  private RecordedMerge recorded() {
    return new RecordedMerge(
        merge(), session.record(), findings(), pipeline.milestones(merge().pass()));
  }
}
