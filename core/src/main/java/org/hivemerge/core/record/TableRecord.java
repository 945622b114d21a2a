package org.hivemerge.core.record;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.hivemerge.core.columns.Trust;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.hash.Digest;
import org.hivemerge.core.ledger.CommittedIds;
import org.hivemerge.core.record.JobEntry.Field;
import org.hivemerge.core.record.JobEntry.State;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.core.text.Form;
import org.jspecify.annotations.Nullable;

/**
 * What a target remembers of the jobs that have written it. Anyone who may write the target can
 * change it, so it carries no right. docs/reference/record.md describes the format.
 */
public final class TableRecord {
  /** The newest ones. As many older ones can stay besides, if later jobs depend on them. */
  public static final int MOST_JOBS = 1_000;

  private static final long FORMAT = 1;
  private static final String CHECKED = "checked";
  private static final String PARTITIONS = "partitions";
  private static final String DROPPED_UNTIL = "dropped_until";
  private static final int FIRST_JOB = 3;

  private final TableSchema target;
  private final List<JobEntry> jobs = new ArrayList<>();
  private Form head;
  private Form meaning = Form.EMPTY;

  /** Takes the empty text for none. The record of another table, such as a copied one, is none. */
  TableRecord(String text, TableSchema target, Object folder) {
    this.target = target;
    head = Form.EMPTY.with("format", FORMAT).with("created", target.createdAt());
    if (text.isEmpty()) {
      return;
    }
    String[] lines = text.split("\n", -1);
    Form stored = new Form(lines.length < FIRST_JOB ? "" : lines[1]);
    if (stored.number("format") > FORMAT) {
      throw Refusal.of(
          ErrorCode.MERGE_BAD_TARGET,
          String.format(
              "The record of %s has format %s, which needs a later Hive Merge.",
              target, stored.number("format")));
    }
    if (stored.isEmpty() || !lines[0].equals(Digest.of(text.substring(lines[0].length() + 1)))) {
      throw Refusal.of(
          ErrorCode.MERGE_BAD_TARGET,
          String.format(
              "The record of %s is damaged. Delete the folder %s, and the next merge starts a new one.",
              target, folder));
    }
    if (stored.number("created") == target.createdAt()) {
      head = stored;
      meaning = new Form(lines[2]);
      Arrays.stream(lines).skip(FIRST_JOB).forEach(line -> jobs.add(new JobEntry(new Form(line))));
    }
  }

  public static TableRecord read(RecordStore store, TableSchema target) {
    return new TableRecord(store.read(), target, store);
  }

  /** The same record for a copy of its target, whose columns have the same places. */
  TableRecord copyFor(TableSchema copy) {
    TableRecord record = new TableRecord("", copy, "");
    record.head = head.with("created", copy.createdAt());
    record.meaning = meaning;
    record.jobs.addAll(jobs);
    return record;
  }

  /** The oldest comes first. */
  public List<JobEntry> jobs() {
    return Collections.unmodifiableList(jobs);
  }

  /** At most so many, and the newest first. */
  public List<JobEntry> newestJobs(int limit) {
    List<JobEntry> newest =
        new ArrayList<>(jobs.subList(Math.max(0, jobs.size() - limit), jobs.size()));
    Collections.reverse(newest);
    return newest;
  }

  public Meaning meaning() {
    return new Meaning(meaning, target);
  }

  public void setMeaning(Meaning next) {
    meaning = next.fields();
  }

  void setMeaning(Form fields) {
    meaning = fields;
  }

  /** The writes that the last job knew of, or null if none has looked at the rows. */
  @Nullable CommittedIds checked() {
    return head.has(CHECKED) ? CommittedIds.parse(head.get(CHECKED)) : null;
  }

  /** A digest of the partitions' names at that time, where the writes do not show their changes. */
  String partitions() {
    return head.get(PARTITIONS);
  }

  /** What held of the rows at that time. */
  Trust trust() {
    return new Trust(head);
  }

  void check(CommittedIds writes, String partitions, Trust trust) {
    head =
        head.with(CHECKED, writes.asStartingPoint())
            .with(PARTITIONS, partitions)
            .with(Trust.HASHES, trust.hashes())
            .with(Trust.EDITED, trust.wasEdited());
  }

  String unfinishedBatches() {
    return jobs.stream()
        .map(job -> job.get(Field.UNFINISHED))
        .filter(name -> !name.isEmpty())
        .collect(Collectors.joining("\n"));
  }

  /** Adds a job, or replaces the line that it has already. */
  void put(JobEntry job) {
    for (int i = jobs.size() - 1; i >= 0; i--) {
      if (jobs.get(i).get(Field.ID).equals(job.get(Field.ID))) {
        jobs.set(i, job.with(Field.NUMBER, jobs.get(i).get(Field.NUMBER)));
        return;
      }
    }
    JobEntry last = jobs.isEmpty() ? null : jobs.get(jobs.size() - 1);
    // A scheduler that keeps trying must not push the real jobs out.
    if (last != null && job.is(State.REFUSED) && isSameRefusal(last, job)) {
      jobs.remove(jobs.size() - 1);
    }
    jobs.add(job.with(Field.NUMBER, last == null ? 1 : last.number(Field.NUMBER) + 1));
    dropOldJobs();
  }

  public void replaceJobs(UnaryOperator<JobEntry> change) {
    jobs.replaceAll(change);
  }

  /** The latest place among the merges that it no longer lists, or the empty text. */
  String droppedUntil() {
    return head.get(DROPPED_UNTIL);
  }

  /**
   * Runs a job's change, and notes in the other jobs if it has undone them or brought them back.
   */
  void changeFor(JobEntry job, Consumer<TableRecord> change) {
    Set<String> undone = idsOfUndone();
    change.accept(this);
    String number =
        jobs.stream()
            .filter(each -> each.get(Field.ID).equals(job.get(Field.ID)))
            .map(own -> own.get(Field.NUMBER))
            .findAny()
            .orElse("");
    jobs.replaceAll(
        other ->
            other.is(State.UNDONE) == undone.contains(other.get(Field.ID))
                ? other
                : other.with(
                    Field.TURNED_BY,
                    (other.get(Field.TURNED_BY) + "," + number).replaceFirst("^,", "")));
  }

  @Override
  public String toString() {
    StringJoiner lines = new StringJoiner("\n").add(head.toString()).add(meaning.toString());
    jobs.forEach(job -> lines.add(job.toString()));
    return Digest.of(lines.toString()) + "\n" + lines;
  }

  private Set<String> idsOfUndone() {
    return jobs.stream()
        .filter(job -> job.is(State.UNDONE))
        .map(job -> job.get(Field.ID))
        .collect(Collectors.toSet());
  }

  private static boolean isSameRefusal(JobEntry earlier, JobEntry later) {
    return earlier.is(State.REFUSED)
        && earlier.get(Field.CODE).equals(later.get(Field.CODE))
        && earlier.get(Field.UNFINISHED).isEmpty();
  }

  private void dropOldJobs() {
    if (jobs.size() > MOST_JOBS) {
      Set<JobEntry> latest = BatchTime.latestOfEachScope(jobs);
      List<JobEntry> old = jobs.subList(0, jobs.size() - MOST_JOBS);
      // A stack that is undone may still have its earlier extracts in the table.
      old.stream()
          .filter(job -> job.isDatedMerge() || !job.get(Field.EXTRACTS).isEmpty())
          .map(job -> job.get(Field.PLACE))
          .filter(place -> place.compareTo(droppedUntil()) > 0)
          .max(Comparator.naturalOrder())
          .ifPresent(place -> head = head.with(DROPPED_UNTIL, place));
      old.removeIf(job -> !latest.contains(job) && job.get(Field.UNFINISHED).isEmpty());
      old.subList(0, Math.max(0, old.size() - MOST_JOBS)).clear();
    }
  }
}
