package org.hivemerge.core.record;

import org.hivemerge.core.columns.Trust;
import org.hivemerge.core.ledger.CommittedIds;
import org.hivemerge.core.record.JobEntry.Field;
import org.hivemerge.core.record.JobEntry.State;
import org.hivemerge.core.schema.TableSchema;

/** A target's record on its way to a copy of that target, whose versions have other numbers. */
public final class MovedRecord {
  private final TableRecord record;
  private final CommittedIds copied;

  /** Takes the original's record, and those of its writes that the copy has. */
  public MovedRecord(String text, TableSchema original, CommittedIds copied) {
    record = new TableRecord(text, original, RecordStore.FOLDER + " of " + original);
    this.copied = copied;
  }

  /** Tells whether a job has written the copy itself, or has begun to. */
  public static boolean hasOwnJobs(TableRecord copy) {
    return copy.jobs().stream()
        .anyMatch(job -> job.get(Field.IS_MOVED).isEmpty() && !job.is(State.REFUSED));
  }

  public Meaning meaning() {
    return record.meaning();
  }

  /** Some types differ in the copy, so its first merge checks the stored hashes once. */
  public String textFor(TableSchema copy, CommittedIds writes) {
    TableRecord moved = record.copyFor(copy);
    moved.replaceJobs(this::moved);
    CommittedIds checked = record.checked();
    boolean wasEdited = checked == null || record.trust().wasEdited() || !copied.follow(checked, 0);
    moved.check(writes, "", new Trust("", wasEdited, ""));
    return moved.toString();
  }

  private JobEntry moved(JobEntry job) {
    JobEntry moved =
        job.withFlag(Field.IS_MOVED, true)
            .with(Field.VERSION, null)
            .with(Field.VERSION_BEFORE, null);
    if (!job.is(State.STARTED)) {
      return moved;
    }
    // One that may have written must not pass for stopped in the copy.
    return moved
        .with(Field.WRITES_BEFORE, CommittedIds.NONE)
        .in(
            copied.follow(CommittedIds.parse(job.get(Field.WRITES_BEFORE)), 0)
                ? State.STOPPED
                : State.STARTED);
  }
}
