package org.hivemerge.core.jobs;

import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.hivemerge.core.columns.Lookup;
import org.hivemerge.core.commit.CommitProtocol;
import org.hivemerge.core.commit.Notes;
import org.hivemerge.core.findings.Findings;
import org.hivemerge.core.ledger.CommitLog;
import org.hivemerge.core.ledger.CommittedIds;
import org.hivemerge.core.ledger.Run;
import org.hivemerge.core.ledger.RunOptions;
import org.hivemerge.core.ledger.StepRecord;
import org.hivemerge.core.options.GivenOptions;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.options.Outline;
import org.hivemerge.core.record.Clutter;
import org.hivemerge.core.record.JobEntry;
import org.hivemerge.core.record.Obstacle;
import org.hivemerge.core.record.RecordStore;
import org.hivemerge.core.record.RecordedJob;
import org.hivemerge.core.record.UndoneSteps;
import org.hivemerge.core.schema.Catalog;
import org.hivemerge.core.schema.Directory;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.core.sidetables.SideTableNames;
import org.jspecify.annotations.Nullable;

/** What a running {@link Job} knows of its user's request, its tables and its own past. */
public abstract class Session {
  public final Notes notes;
  public final CommitProtocol commit;
  private final CommitLog commitLog;
  private @Nullable RecordedJob record;

  protected Session(Notes notes, CommitLog commitLog) {
    this.notes = notes;
    this.commitLog = commitLog;
    commit = new CommitProtocol(notes, commitLog, this::runInLedger, this::isUndone);
  }

  /** The options as the user gave them, under names such as {@code merge.key}. */
  public abstract Map<String, String> variables();

  /** Empty if the options name no target. */
  public abstract Optional<Outline> outline();

  public abstract TableName target();

  public abstract Catalog catalog();

  public abstract RunOptions run();

  public abstract Instant start();

  /** It tells this job from all others. */
  public abstract String id();

  public abstract Findings findings();

  /** Takes the way from a table's name to the options' defaults. */
  protected abstract GivenOptions read(
      Map<String, String> variables,
      Function<TableName, Map<String, String>> defaults,
      Option... own);

  /** Only if the run has a ledger. */
  protected abstract Run runInLedger();

  protected abstract RecordStore recordStore(TableName target);

  /** The table itself, and those from which it takes its rows. */
  protected abstract Set<TableName> tablesBehind(TableName source);

  /** Tells whether a program has handed rows over, which no option need name. */
  protected boolean hasRows() {
    return false;
  }

  /** The tables as they are at each moment, even if the catalog keeps its first answers. */
  protected Directory directory() {
    return catalog();
  }

  /** The writes to a table that the job's reads are sure to see. */
  protected CommittedIds seenWrites(TableName table) {
    return commitLog.writes(table);
  }

  /** How many of the target's writes are this job's. */
  protected long ownWrites() {
    return commit.ownWrites(target());
  }

  /** Tells whether this run's script has said where it began, so that no merge of it is a retry. */
  protected boolean knowsStartOf(String token) {
    return false;
  }

  /** The name of the job's run, unless the user has given one. */
  protected String ownToken() {
    return "untitled-" + id();
  }

  /** The run that the target's record names. */
  protected @Nullable String recordedToken() {
    return run().token();
  }

  /** Marks a line of progress that a user must not miss. */
  protected String warning(String line) {
    return line;
  }

  /** Takes the way from the target to the options' defaults, and the job's own options. */
  public final GivenOptions given(
      Map<String, String> variables,
      Function<TableSchema, Map<String, String>> defaults,
      Option... own) {
    return read(variables, byName(defaults), own);
  }

  public final MergeOptions options(
      Function<TableSchema, Map<String, String>> defaults, Option... own) {
    return new MergeOptions(given(variables(), defaults, own), start());
  }

  /** Those of a job that needs a history, and no source. */
  public final MergeOptions historyOptions(Option... own) {
    return options(table -> Period.defaultsFor(table, variables()), own);
  }

  /** Refuses a target that can have no record. */
  public final RecordedJob record() {
    if (record == null) {
      TableName target = Lookup.writableTarget(catalog(), target()).name();
      record = new RecordedJob(notes, commitLog, directory(), recordStore(target), target);
    }
    return record;
  }

  /** Empty if the options name no table that can have a record. */
  public final Optional<RecordedJob> recordIfAny() {
    return outline()
        .map(outline -> catalog().find(outline.target()))
        .filter(table -> table.kind() == TableSchema.Kind.WRITABLE)
        .map(table -> record());
  }

  protected final Function<TableName, Map<String, String>> byName(
      Function<TableSchema, Map<String, String>> defaults) {
    return name -> {
      TableSchema target = catalog().find(name);
      return target == null ? Collections.emptyMap() : defaults.apply(target);
    };
  }

  /** From now on, the job leaves its trace in the record. */
  final void announce(JobEntry.Kind kind) {
    record().announce(new JobEntry(kind, id(), start(), recordedToken()));
  }

  /** Comes before the job reads any row. */
  final RecordedJob openRecord() {
    record().open(seenWrites(target()));
    return record();
  }

  final SideTableNames sideTables() {
    return new SideTableNames(catalog(), Lookup.writableTarget(catalog(), target()));
  }

  /** There are none for a table that no job could write anyway. */
  public final List<Obstacle> obstaclesOfTarget() {
    return recordIfAny().isPresent() ? recordStore(target()).obstacles() : Collections.emptyList();
  }

  /** For the target or one of its side tables. */
  final Clutter clutterOf(TableName table) {
    return recordStore(table).clutter(commitLog.writes(table));
  }

  private boolean isUndone(StepRecord done, MergeOptions options) {
    return new UndoneSteps(
            recordIfAny().map(job -> job.record().jobs()).orElse(Collections.emptyList()))
        .include(done, options);
  }
}
