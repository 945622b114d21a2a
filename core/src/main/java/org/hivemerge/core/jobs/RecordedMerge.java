package org.hivemerge.core.jobs;

import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.findings.Findings;
import org.hivemerge.core.findings.StoredHash;
import org.hivemerge.core.ledger.StepRecord;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.record.BatchTime;
import org.hivemerge.core.record.JobEntry;
import org.hivemerge.core.record.JobEntry.Field;
import org.hivemerge.core.record.Meaning;
import org.hivemerge.core.record.RecordedJob;
import org.hivemerge.core.record.Surroundings;
import org.hivemerge.core.rules.Milestones;
import org.hivemerge.core.schema.Catalog;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.core.sidetables.SideTableNames;
import org.jspecify.annotations.Nullable;

/** Checks a merge against its target's record, and tells the record what the merge does. */
final class RecordedMerge {
  static final String HOW_TO_REDEFINE =
      "Give the option as before. To change it on purpose, merge once with "
          + Option.REDEFINE
          + "=true.";

  private final Merge merge;
  private final MergeOptions options;
  private final RecordedJob job;
  private final Findings findings;
  private final @Nullable BatchTime time;
  private final Surroundings around;

  RecordedMerge(Merge merge, RecordedJob job, Findings findings, Milestones listed) {
    this.merge = merge;
    this.job = job;
    this.findings = findings;
    options = merge.options();
    time = merge.time(listed);
    around = merge.surroundings(listed);
  }

  /** Refuses a merge that the record speaks against, whatever rows its source holds. */
  static void requireFitting(MergeOptions options, RecordedJob job, Catalog catalog) {
    requireNoUndoing(options.target(), job);
    if (options.is(Option.REDEFINE)) {
      return;
    }
    SideTableNames sideTables = job.sideTables();
    Optional<TableName> replaced = sideTables.replacedMemory();
    if (replaced.isPresent()) {
      throw Refusal.of(
          ErrorCode.MERGE_BAD_TARGET,
          String.format(
              "%s had its memory of events in %s, which a later table has replaced, so late events could win. To go on without it, merge once with %s=true.",
              options.target(), replaced.get(), Option.REDEFINE));
    }
    Meaning meaning = job.record().meaning();
    TableSchema memory = sideTables.memory();
    Set<Option> compared = EnumSet.allOf(Option.class);
    if (memory == null) {
      // Whoever drops the memory wants to forget the sequence too.
      compared.removeAll(EnumSet.of(Option.SEQUENCE, Option.DATED_BY));
    } else if (!meaning.isKnown() && !options.mode().hasSequence()) {
      throw Option.SEQUENCE.refuse(
          String.format(
              "is none, but %s shows that %s has been merged with one. %s",
              memory, options.target(), HOW_TO_REDEFINE));
    }
    if (ignoresOnlyDroppedColumns(options, meaning, catalog)) {
      compared.remove(Option.IGNORE);
    }
    meaning.require(options, compared, HOW_TO_REDEFINE);
  }

  /** A source that has lost a column leaves no doubt that the longer list is meant. */
  private static boolean ignoresOnlyDroppedColumns(
      MergeOptions options, Meaning meaning, Catalog catalog) {
    List<String> recorded = meaning.columns(Option.IGNORE);
    List<String> given = options.list(Option.IGNORE);
    TableSchema source = given.size() > recorded.size() ? catalog.find(options.source()) : null;
    return source != null
        && given.containsAll(recorded)
        && given.stream().allMatch(name -> recorded.contains(name) || source.column(name) == null);
  }

  /** Takes the cause, as a sentence without its end. */
  static Refusal notRestatable(MergeOptions options, String cause) {
    return Refusal.of(
        ErrorCode.MERGE_STALE_BATCH,
        String.format(
            "%s=restate would not be exact in %s. %s. Restore the table from Spark or roll it back, and load the days from there in order.",
            Option.LATE, options.target(), cause));
  }

  /** Comes after the merge's last write. */
  static void finish(MergeOptions options, RecordedJob job, long ownWrites) {
    job.listSideTables(false, true);
    job.finish(
        ownWrites,
        record -> record.setMeaning(record.meaning().with(options, EnumSet.allOf(Option.class))));
  }

  /** Tells whether {@link #accept} needs the findings of {@link StoredHash}. */
  boolean countsStoredRows() {
    return merge.target().distrustsHashes()
        || laterMerge().isPresent()
        || (isRestated() && merge.target().wasEdited());
  }

  /** Refuses an old batch, and options that do not fit the stored hashes. */
  void accept() {
    Optional<JobEntry> later = laterMerge();
    if (later.isPresent() && !wasEmptied()) {
      throw stale(later.get());
    }
    if (isRestated() && findings.changedKeys() > 0) {
      requireExactRestatement();
    }
    if (StoredHash.mostAreWrong(findings)
        && !options.is(Option.REDEFINE)
        && !job.record().meaning().isKnown()) {
      throw Refusal.of(
          ErrorCode.MERGE_BAD_TARGET,
          String.format(
              "Most hashes in %s's column %s are not those of today's columns, so its earlier merges had other options, such as %s. If these are right, merge once with %s=true.",
              options.target(), merge.target().hash(), Option.IGNORE, Option.REDEFINE));
    }
    job.verify(merge.target(), StoredHash.outdated(findings) == 0 || merge.mendsHashes(findings));
    job.describe(
        line ->
            (time == null ? line : dated(line, time))
                .with(
                    Field.BATCH, options.source().equals(TableName.UNNAMED) ? "" : options.source())
                .with(Field.FINGERPRINT, findings.fingerprint())
                .withCountsOf(findings.countInto(StepRecord.EMPTY)));
  }

  /**
   * Comes before the merge's first write, and before it makes a memory.
   *
   * @param unfinished the batch's name, if its events commit before its rows
   */
  void start(@Nullable String unfinished) {
    boolean remembers = findings.newEvents() > 0;
    if (remembers && !merge.memory().isUsable()) {
      job.listSideTables(true, false);
    }
    boolean startsAnew =
        wasEmptied() || (options.is(Option.REDEFINE) && options.is(Option.LATE, "by_key"));
    if (remembers || startsAnew || merge.writes(findings)) {
      job.describe(line -> line.with(Field.UNFINISHED, remembers ? unfinished : null));
      job.start(startsAnew && time != null ? time::undoing : UnaryOperator.identity());
    }
  }

  /** Until it is complete, the memory may hold the events that it has taken out of the target. */
  private static void requireNoUndoing(TableName target, RecordedJob job) {
    for (JobEntry earlier : job.record().jobs()) {
      if (earlier.is(JobEntry.Kind.ROLLBACK) && earlier.is(JobEntry.State.STARTED)) {
        throw Refusal.of(
            ErrorCode.MERGE_CONFLICT,
            String.format(
                "The rollback of %s with %s=%s has not finished. Run it again, and then the merge.",
                target, Option.SINCE, earlier.get(Field.AS_OF)));
      }
      if (earlier.is(JobEntry.Kind.RESTORE) && earlier.is(JobEntry.State.STARTED)) {
        throw Refusal.of(
            ErrorCode.MERGE_CONFLICT,
            String.format(
                "The restore of %s to before job %s has not finished. Run it again, and then the merge.",
                target, earlier.get(Field.BEFORE)));
      }
    }
  }

  private JobEntry dated(JobEntry line, BatchTime batch) {
    if (!merge.mode().keepsHistory()) {
      return batch.markOn(line);
    }
    return batch
        .markOn(line)
        .with(Field.EXTRACTS, options.isStack() ? job.mergeTimes().newExtractsOf(batch) : null)
        .withFlag(Field.IS_PARTIAL, options.has(Option.PATCH) || findings.rejectedRows() > 0);
  }

  private boolean isRestated() {
    return !around.times().isEmpty();
  }

  private void requireExactRestatement() {
    if (wasEmptied()) {
      throw Refusal.of(
          ErrorCode.MERGE_STALE_BATCH,
          String.format(
              "%s has been emptied, so its later snapshots are gone. Merge its first batch with %s=refuse.",
              options.target(), Option.LATE));
    }
    if (around.obstacle().isPresent()) {
      throw notRestatable(options, around.obstacle().get());
    }
  }

  private Optional<JobEntry> laterMerge() {
    return time == null
            || options.is(Option.LATE, "by_key")
            || isRestated()
            || findings.changedKeys() == 0
        ? Optional.empty()
        : job.record().jobs().stream()
            .filter(time::isOvertakenBy)
            .max(Comparator.comparing(earlier -> earlier.get(Field.PLACE)));
  }

  /** Nothing is left then of what the earlier merges said. */
  private boolean wasEmptied() {
    return findings.has(StoredHash.STORED_ROWS) && findings.keys(StoredHash.STORED_ROWS) == 0;
  }

  private Refusal stale(JobEntry later) {
    String asOf = later.get(Field.AS_OF);
    return Refusal.of(
        ErrorCode.MERGE_STALE_BATCH,
        String.format(
            "%s has been merged %s (job %s in its history), and %s is older and would change %s. Load batches in order%s. If the table's feeds have their own clocks, set %s=by_key.",
            options.target(),
            asOf.isEmpty() ? "with a later extract" : "as of " + asOf,
            later.get(Field.NUMBER),
            options.isStack() ? "an extract of " + options.source() : "this batch of " + time,
            Messages.count(findings.changedKeys(), "key"),
            options.allowsRestating()
                ? ", or put a forgotten or mended snapshot in its place with "
                    + Option.LATE
                    + "=restate"
                : ", or take the later ones back first",
            Option.LATE));
  }
}
