package org.hivemerge.core.record;

import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.hivemerge.core.columns.Trust;
import org.hivemerge.core.ledger.StepField;
import org.hivemerge.core.ledger.StepRecord;
import org.hivemerge.core.sidetables.SideTableNames;
import org.hivemerge.core.text.Form;
import org.hivemerge.core.text.Labelled;
import org.jspecify.annotations.Nullable;

/** One line of a target's record. It is immutable, and holds no key or value of a row. */
public final class JobEntry {
  /** The scripts that write. */
  public enum Kind implements Labelled {
    MERGE,
    ERASE,
    READMIT,
    ROLLBACK,
    RESTORE,
    REHASH
  }

  /** How far a job has come. */
  public enum State implements Labelled {
    /** It is writing, or it stopped at a point after which the target was written. */
    STARTED,
    DONE,
    REFUSED,
    /** It was refused, but an earlier attempt of its run had already done the merge. */
    SETTLED,
    /** It had not written the target when the next job came. */
    STOPPED,
    /**
     * A rollback or a restore has taken it back, or the table has since been loaded from an earlier
     * time on.
     */
    UNDONE
  }

  /** The names are part of the record's format, which docs/reference/record.md describes. */
  public enum Field implements Labelled {
    ID,
    NUMBER,
    JOB,
    STATE,
    CODE,
    STARTED_AT,
    RECORDED_AT,
    USER_NAME,
    RUN,
    /** Its name in a ledger. */
    STEP,
    BATCH,
    AS_OF,
    CLOCK,
    PLACE,
    IS_UNDATED,
    SCOPE,
    /** The times of a stack's earlier extracts, but for those that the record had already. */
    EXTRACTS,
    /** Some keys or values were left as they stood before, because of patches or rejected rows. */
    IS_PARTIAL,

    /** The numbers of the jobs that have undone it or brought it back, in turns. */
    TURNED_BY,
    FINGERPRINT,
    /** While its events may be in the memory and not in the target, their batch's name. */
    UNFINISHED,
    /** Until it is done, the target's writes from before it. */
    WRITES_BEFORE,
    /** The target's version from before it, unless an earlier write was still open. */
    VERSION_BEFORE,
    /** The {@link Trust} from before it. */
    HASHES_BEFORE,
    EDITED_BEFORE,
    /** The memory's bound from before it. */
    OLDEST_EVENT_BEFORE,
    /** If it has changed the {@link Meaning}, the earlier one after a question mark. */
    MEANING_BEFORE,
    /** It ran on the table of which this one is a copy. */
    IS_MOVED,
    /** Of a restore, the number of the first job that it undoes. */
    BEFORE,
    VERSION
  }

  public static final JobEntry NONE = new JobEntry(Form.EMPTY);

  private final Form fields;

  JobEntry(Form fields) {
    this.fields = fields;
  }

  /** Takes a text that tells it from the target's other jobs, and its run's token, if any. */
  public JobEntry(Kind kind, String id, Instant start, @Nullable String token) {
    this(
        Form.EMPTY
            .with(Field.ID.label(), id)
            .with(Field.JOB.label(), kind.label())
            .with(Field.STARTED_AT.label(), start.toEpochMilli())
            .with(Field.RUN.label(), token));
  }

  /** Returns the empty text for a missing field. */
  public String get(Field field) {
    return fields.get(field.label());
  }

  public long number(Field field) {
    return fields.number(field.label());
  }

  public JobEntry with(Field field, @Nullable Object value) {
    return with(field.label(), value);
  }

  public JobEntry withFlag(Field field, boolean isSet) {
    return new JobEntry(fields.withFlag(field.label(), isSet));
  }

  /** Each of a merge's counts by its name, and null for those that the job lacks. */
  public Map<String, @Nullable Object> counts() {
    Map<String, @Nullable Object> counts = StepRecord.EMPTY.counts();
    counts.replaceAll((name, none) -> fields.has(name) ? fields.number(name) : null);
    return counts;
  }

  public JobEntry withCount(StepField count, long value) {
    return with(count.label(), value);
  }

  public JobEntry withCountsOf(StepRecord merge) {
    JobEntry counted = this;
    for (Map.Entry<String, @Nullable Object> count : merge.counts().entrySet()) {
      counted = counted.with(count.getKey(), count.getValue());
    }
    return counted;
  }

  public boolean is(Kind kind) {
    return get(Field.JOB).equals(kind.label());
  }

  public boolean is(State state) {
    return get(Field.STATE).equals(state.label());
  }

  boolean isOfSameBatchAs(JobEntry merge) {
    return !merge.get(Field.FINGERPRINT).isEmpty()
        && get(Field.FINGERPRINT).equals(merge.get(Field.FINGERPRINT));
  }

  /** Tells whether its changes are in the target, or may be. */
  boolean isInForce() {
    return is(State.DONE) || is(State.STARTED);
  }

  /** Tells whether its changes are in the target, and its as_of is known. */
  boolean isDatedMerge() {
    return is(Kind.MERGE) && isInForce() && !get(Field.PLACE).isEmpty();
  }

  /** The parts of a field that is a list. */
  List<String> list(Field field) {
    return get(field).isEmpty()
        ? Collections.emptyList()
        : Arrays.asList(get(field).split(",", -1));
  }

  /** Takes the last part of the field's name. It is empty if the job has not noted that. */
  OptionalLong ofSideTable(SideTableNames.Kind side, String what) {
    String name = side.label() + "_" + what;
    return fields.has(name) ? OptionalLong.of(fields.number(name)) : OptionalLong.empty();
  }

  JobEntry withSideTable(SideTableNames.Kind side, String what, long number) {
    return with(side.label() + "_" + what, number);
  }

  /** Tells whether the target had no row before it. */
  boolean foundNoRows() {
    return get(Field.HASHES_BEFORE).equals(Trust.ANY_HASHES);
  }

  JobEntry done() {
    return finished().in(State.DONE).with(Field.WRITES_BEFORE, null);
  }

  /** Its events have reached the target, be it through another attempt. */
  JobEntry finished() {
    return with(Field.UNFINISHED, null);
  }

  JobEntry in(State state) {
    return with(Field.STATE, state.label());
  }

  private JobEntry with(String name, @Nullable Object value) {
    return new JobEntry(fields.with(name, value));
  }

  @Override
  public String toString() {
    return fields.toString();
  }
}
