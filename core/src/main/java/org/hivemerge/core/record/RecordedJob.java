package org.hivemerge.core.record;

import java.time.Instant;
import java.util.Collections;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.hivemerge.core.columns.Lookup;
import org.hivemerge.core.columns.Target;
import org.hivemerge.core.columns.Trust;
import org.hivemerge.core.commit.Notes;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.hash.Digest;
import org.hivemerge.core.ledger.CommitLog;
import org.hivemerge.core.ledger.CommittedIds;
import org.hivemerge.core.ledger.StepField;
import org.hivemerge.core.ledger.StepRecord;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.record.JobEntry.Field;
import org.hivemerge.core.record.JobEntry.Kind;
import org.hivemerge.core.record.JobEntry.State;
import org.hivemerge.core.schema.Directory;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.core.sidetables.SideTableNames;
import org.hivemerge.core.text.Form;
import org.jspecify.annotations.Nullable;

/**
 * Takes one job through its target's record: announce, open, perhaps start, and then finish or
 * refused. A job that is not announced only reads. Each call may be on a new object, because all
 * state is in the {@link Notes}.
 */
public final class RecordedJob {
  private static final String JOB = "record.job";
  private static final String SEEN = "record.seen";
  private static final String TRUST = "record.trust";
  private static final String TRUST_AFTER = "record.trust_after";

  private final Notes notes;
  private final CommitLog metastore;
  private final Directory directory;
  private final RecordStore store;
  private final TableName target;
  private @Nullable TableRecord record;

  public RecordedJob(
      Notes notes, CommitLog metastore, Directory directory, RecordStore store, TableName target) {
    this.notes = notes;
    this.metastore = metastore;
    this.directory = directory;
    this.store = store;
    this.target = target;
  }

  /** Comes before anything can be refused, unless the job is a dry run. */
  public void announce(JobEntry job) {
    notes.put(JOB, job.toString());
  }

  /**
   * Finds out whether anything else has written the target since its last job.
   *
   * @param seen the target's writes, from before the job reads any row
   */
  public void open(CommittedIds seen) {
    record = null;
    notes.put(SEEN, seen.asStartingPoint().toString());
    CommittedIds checked = record().checked();
    Trust last = record().trust();
    boolean isUntouched;
    String hashes;
    if (checked == null) {
      boolean isEmpty = store.lacksFiles() && store.partitions().isEmpty();
      isUntouched = isEmpty && seen.count() == 0;
      hashes = isEmpty ? Trust.ANY_HASHES : "";
    } else {
      isUntouched = seen.follow(checked, 0) && partitions().equals(record().partitions());
      hashes = isUntouched || !mayHaveGainedRows(checked, seen) ? last.hashes() : "";
    }
    notes.put(
        TRUST,
        new Trust(hashes, last.wasEdited() || !isUntouched, record().unfinishedBatches())
            .toString());
    describe(job -> RestorePoint.markOn(job, seen, trust(), sideTables().restored(), metastore));
  }

  /** It stays the same for the whole job. Until the job is open, nothing is trusted. */
  public Trust trust() {
    return new Trust(new Form(notes.get(TRUST)));
  }

  /** The record as it is now, with the jobs that certainly have not written marked as stopped. */
  public TableRecord record() {
    if (record == null) {
      record = settled(TableRecord.read(store, table()));
    }
    return record;
  }

  /** Without this job's own. */
  public MergeTimes mergeTimes() {
    return new MergeTimes(record(), job().get(Field.ID));
  }

  public SideTableNames sideTables() {
    return new SideTableNames(directory, table());
  }

  /** Adds to what the next of the calls below records. */
  public void describe(UnaryOperator<JobEntry> details) {
    if (isAnnounced()) {
      announce(details.apply(job()));
    }
  }

  /** Says what will hold of the rows once the job is done, if it has looked at all their hashes. */
  public void verify(Target rows, boolean leavesHashesRight) {
    notes.put(
        TRUST_AFTER,
        new Trust(leavesHashesRight ? rows.hashSignature() : "", rows.wasEdited(), "").toString());
  }

  /** The same for a job that leaves the rows as they once were. */
  public void restore(Trust earlier) {
    notes.put(TRUST_AFTER, earlier.toString());
  }

  /** Comes before the first write, so that no commit can go unrecorded. */
  public void start(UnaryOperator<JobEntry> changeOfOthers) {
    if (isAnnounced()) {
      describe(job -> job.in(State.STARTED).with(Field.WRITES_BEFORE, notes.get(SEEN)));
      update(
          current -> {
            current.replaceJobs(changeOfOthers);
            current.put(stamped(job()));
          });
    }
  }

  /** Lets the side tables follow a rename. Takes what {@link SideTableNames#missingNote} takes. */
  public void listSideTables(boolean makesMemory, boolean hasInherited) {
    Map<String, String> note =
        isAnnounced()
            ? sideTables().missingNote(makesMemory, hasInherited)
            : Collections.emptyMap();
    if (!note.isEmpty()) {
      store.setProperties(note);
    }
  }

  /**
   * Comes after the last write.
   *
   * @param ownWrites how many write ids of the target the job has used
   * @param change what else the job means for the record
   */
  public void finish(long ownWrites, Consumer<TableRecord> change) {
    if (!isAnnounced()) {
      return;
    }
    CommittedIds now = metastore.writes(target);
    boolean wasAlone = now.follow(seen(), ownWrites);
    Trust after =
        new Trust(new Form(notes.get(notes.get(TRUST_AFTER).isEmpty() ? TRUST : TRUST_AFTER)));
    String partitions = partitions();
    JobEntry done = withSideVersions(job().done().with(Field.VERSION, now.latestVersion()));
    update(
        current -> {
          Meaning before = current.meaning();
          change.accept(current);
          current.replaceJobs(other -> other.isOfSameBatchAs(done) ? other.finished() : other);
          current.put(stamped(RestorePoint.markOn(done, before, current.meaning())));
          if (wasAlone) {
            current.check(now, partitions, after);
          }
        });
  }

  /**
   * For a merge that the ledger shows as done, whose attempt may have stopped before its finish.
   */
  public void skip(StepRecord done) {
    describe(job -> job.with(Field.FINGERPRINT, done.get(StepField.FINGERPRINT)));
    UnaryOperator<JobEntry> settle =
        other -> {
          if (other.is(State.REFUSED) && other.get(Field.RUN).equals(done.run())) {
            return other.in(State.SETTLED);
          }
          return other.is(State.STARTED) && other.isOfSameBatchAs(job()) ? other.done() : other;
        };
    if (record().jobs().stream().anyMatch(other -> !settle.apply(other).equals(other))) {
      update(current -> current.replaceJobs(settle));
    }
  }

  /** For a merge that has not written its target. A message can quote the data, and is left out. */
  public void refused(ErrorCode code) {
    if (!job().is(Kind.MERGE)) {
      return;
    }
    try {
      CommittedIds now = metastore.writes(target);
      update(
          current -> {
            current.put(stamped(job().in(State.REFUSED).with(Field.CODE, code)));
            CommittedIds checked = current.checked();
            // Once it is cleaned up, the merge's aborted write id would pass for another's write.
            if (checked != null && now.follow(checked, 0)) {
              current.check(now, current.partitions(), current.trust());
            }
          });
    } catch (Refusal unrecorded) {
      // The user needs the first error more than this one.
    }
  }

  private void update(Consumer<TableRecord> change) {
    TableSchema table = table();
    store.update(
        text -> {
          TableRecord current = settled(new TableRecord(text, table, store));
          current.changeFor(job(), change);
          return current.toString();
        });
    record = null;
  }

  private TableRecord settled(TableRecord stored) {
    stored.replaceJobs(other -> hasStopped(other) ? other.in(State.STOPPED) : other);
    return stored;
  }

  /** One that is still running records itself anew when it finishes. */
  private boolean hasStopped(JobEntry other) {
    return other.is(State.STARTED)
        && !notes.get(SEEN).isEmpty()
        && !other.get(Field.ID).equals(job().get(Field.ID))
        && seen().follow(CommittedIds.parse(other.get(Field.WRITES_BEFORE)), 0);
  }

  /** ANALYZE, ALTER and DELETE take write ids too, but leave no row whose hash could be wrong. */
  private boolean mayHaveGainedRows(CommittedIds checked, CommittedIds seen) {
    return !table().partitionColumns().isEmpty()
        || !seen.follow(checked, Long.MAX_VALUE)
        || store.mayHaveGainedRowsAfter(checked.latestVersion());
  }

  private String partitions() {
    return store.countsAlterAsWrite() || table().partitionColumns().isEmpty()
        ? ""
        : Digest.of(String.join("\n", new TreeSet<>(store.partitions())));
  }

  private JobEntry withSideVersions(JobEntry job) {
    JobEntry versioned = job;
    for (Map.Entry<SideTableNames.Kind, TableName> side : sideTables().listed().entrySet()) {
      versioned =
          versioned.withSideTable(
              side.getKey(),
              RestorePoint.VERSION,
              metastore.writes(side.getValue()).latestVersion());
    }
    return versioned;
  }

  private JobEntry stamped(JobEntry job) {
    return job.with(Field.USER_NAME, store.user())
        .with(Field.RECORDED_AT, Instant.now().toEpochMilli());
  }

  private boolean isAnnounced() {
    return !notes.get(JOB).isEmpty();
  }

  private JobEntry job() {
    return new JobEntry(new Form(notes.get(JOB)));
  }

  private CommittedIds seen() {
    return CommittedIds.parse(notes.get(SEEN));
  }

  private TableSchema table() {
    TableSchema table = directory.peek(target);
    if (table == null) {
      throw Lookup.noSuchTable(Option.TARGET, target);
    }
    return table;
  }
}
