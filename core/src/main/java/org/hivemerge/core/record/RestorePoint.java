package org.hivemerge.core.record;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.hivemerge.core.columns.Trust;
import org.hivemerge.core.ledger.CommitLog;
import org.hivemerge.core.ledger.CommittedIds;
import org.hivemerge.core.record.JobEntry.Field;
import org.hivemerge.core.record.JobEntry.Kind;
import org.hivemerge.core.record.JobEntry.State;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.core.sidetables.EventTable;
import org.hivemerge.core.sidetables.SideTableNames;
import org.hivemerge.core.text.Form;

/** How a target, its side tables and its record stood just before one of its jobs. */
public final class RestorePoint {
  // The last parts of the names of a side table's fields.
  static final String VERSION = "version";
  private static final String BEFORE = "before";
  private static final String CREATED = "created";

  /** Keeps the field of a meaning that was empty. */
  private static final String MEANING_MARK = "?";

  private final JobEntry job;
  private final List<JobEntry> earlier;

  /** The job itself, and all later ones. */
  private final List<JobEntry> since;

  /** Takes one of the record's jobs. */
  public RestorePoint(TableRecord record, JobEntry job) {
    this.job = job;
    int place = record.jobs().indexOf(job);
    earlier = record.jobs().subList(0, place);
    since = record.jobs().subList(place, record.jobs().size());
  }

  /** Notes it in a job that has yet to write. */
  static JobEntry markOn(
      JobEntry job,
      CommittedIds seen,
      Trust trust,
      Map<SideTableNames.Kind, TableSchema> sideTables,
      CommitLog metastore) {
    JobEntry marked = job;
    boolean isExact = seen.isVersion();
    for (Map.Entry<SideTableNames.Kind, TableSchema> side : sideTables.entrySet()) {
      CommittedIds writes = metastore.writes(side.getValue().name());
      isExact &= writes.isVersion();
      marked =
          marked
              .withSideTable(side.getKey(), BEFORE, writes.latestVersion())
              .withSideTable(side.getKey(), CREATED, side.getValue().createdAt());
    }
    TableSchema memory = sideTables.get(SideTableNames.Kind.EVENTS);
    return marked
        .with(Field.VERSION_BEFORE, isExact ? seen.latestVersion() : null)
        .with(Field.HASHES_BEFORE, trust.hashes())
        .withFlag(Field.EDITED_BEFORE, trust.wasEdited())
        .with(
            Field.OLDEST_EVENT_BEFORE,
            memory == null ? null : memory.properties().get(EventTable.OLDEST_EVENT));
  }

  /** The same for the meaning, which few jobs change. */
  static JobEntry markOn(JobEntry job, Meaning before, Meaning after) {
    return before.fields().toString().equals(after.fields().toString())
        ? job
        : job.with(Field.MEANING_BEFORE, MEANING_MARK + before.fields());
  }

  /** Why the record does not allow it, as the end of a sentence about the job. */
  public Optional<String> obstacle() {
    if (!hasWritten(job)) {
      return Optional.of("did not write the table. Name a job that is done");
    }
    if (!job.get(Field.IS_MOVED).isEmpty()) {
      return Optional.of("ran before the table was migrated. Name a later one");
    }
    if (since.size() > TableRecord.MOST_JOBS) {
      return Optional.of("is not among the latest " + TableRecord.MOST_JOBS + ". Name a later one");
    }
    if (job.get(Field.VERSION_BEFORE).isEmpty() || earlier.stream().anyMatch(this::endedLater)) {
      return Optional.of(
          "began while another write was under way, so no version shows the table just before it. Name the job before it");
    }
    boolean wasErased = false;
    for (JobEntry later : since) {
      wasErased |= later.is(Kind.ERASE);
      if (wasErased && later.is(Kind.READMIT)) {
        return Optional.of(
            "lies before an erasure whose keys may have been let in again since, so their erased rows could come back. Name a job after the erasure");
      }
    }
    return Optional.empty();
  }

  /** It is empty if the table had no row. */
  public OptionalLong versionOfTarget() {
    return job.foundNoRows()
        ? OptionalLong.empty()
        : OptionalLong.of(job.number(Field.VERSION_BEFORE));
  }

  /** The same for a side table, which may have been made since. */
  public OptionalLong versionOf(SideTableNames.Kind kind, TableSchema side) {
    JobEntry first = firstAttempt();
    long version = first.ofSideTable(kind, BEFORE).orElse(0);
    return version > 0 && first.ofSideTable(kind, CREATED).equals(OptionalLong.of(side.createdAt()))
        ? OptionalLong.of(version)
        : OptionalLong.empty();
  }

  /** The value of the memory's property. */
  public String oldestEvent() {
    return firstAttempt().get(Field.OLDEST_EVENT_BEFORE);
  }

  public Trust trust() {
    return new Trust(job.get(Field.HASHES_BEFORE), !job.get(Field.EDITED_BEFORE).isEmpty(), "");
  }

  public boolean precedesErasure() {
    return since.stream().anyMatch(later -> later.is(Kind.ERASE));
  }

  public long number() {
    return job.number(Field.NUMBER);
  }

  public long jobsToUndo() {
    return since.stream().filter(RestorePoint::isUndoable).count();
  }

  /** Gives a later state of the record the jobs and the meaning that were in force. */
  public void applyTo(TableRecord record) {
    record.jobs().stream()
        .filter(later -> later.number(Field.NUMBER) >= number())
        .map(later -> later.get(Field.MEANING_BEFORE))
        .filter(meaning -> meaning.startsWith(MEANING_MARK))
        .findFirst()
        .ifPresent(
            meaning -> record.setMeaning(new Form(meaning.substring(MEANING_MARK.length()))));
    record.replaceJobs(this::asItWas);
  }

  private JobEntry asItWas(JobEntry other) {
    if (other.number(Field.NUMBER) >= number()) {
      return isUndoable(other) ? other.finished().in(State.UNDONE) : other;
    }
    boolean wasUndone =
        other.list(Field.TURNED_BY).stream()
                    .filter(turn -> turn.matches("\\d{1,18}") && Long.parseLong(turn) < number())
                    .count()
                % 2
            == 1;
    if (wasUndone == other.is(State.UNDONE)) {
      return other;
    }
    return other.in(
        wasUndone
            ? State.UNDONE
            : other.get(Field.WRITES_BEFORE).isEmpty() ? State.DONE : State.STARTED);
  }

  /** An attempt that stopped may have written the job's events, which must go with the job. */
  private JobEntry firstAttempt() {
    JobEntry first = job;
    for (int place = earlier.size() - 1; place >= 0 && !hasWritten(earlier.get(place)); place--) {
      JobEntry attempt = earlier.get(place);
      if (attempt.isOfSameBatchAs(job) && !attempt.get(Field.VERSION_BEFORE).isEmpty()) {
        first = attempt;
      }
    }
    return first;
  }

  private boolean endedLater(JobEntry other) {
    SideTableNames.Kind memory = SideTableNames.Kind.EVENTS;
    return other.number(Field.VERSION) > job.number(Field.VERSION_BEFORE)
        || (other.ofSideTable(memory, CREATED).equals(job.ofSideTable(memory, CREATED))
            && other.ofSideTable(memory, VERSION).orElse(0)
                > job.ofSideTable(memory, BEFORE).orElse(Long.MAX_VALUE));
  }

  private static boolean hasWritten(JobEntry job) {
    return job.isInForce() || job.is(State.UNDONE);
  }

  private static boolean isUndoable(JobEntry job) {
    return job.isInForce() && !job.is(Kind.ERASE) && !job.is(Kind.READMIT);
  }
}
