package org.hivemerge.core.jobs;

import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import org.hivemerge.core.columns.Lookup;
import org.hivemerge.core.columns.Target;
import org.hivemerge.core.commit.Write;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.findings.StoredHash;
import org.hivemerge.core.ledger.StepField;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.record.JobEntry;
import org.hivemerge.core.record.Meaning;
import org.hivemerge.core.record.RecordedJob;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;
import org.jspecify.annotations.Nullable;

/** Fills the target's hash column from today's columns, and adds that column if it is missing. */
public final class RehashJob extends Job {
  private @Nullable Pass pass;

  public RehashJob(Session session, Pipeline pipeline) {
    super(session, pipeline);
  }

  @Override
  public List<TableName> written() {
    return options().dryRun()
        ? Collections.emptyList()
        : Collections.singletonList(session.target());
  }

  @Override
  public void open() {
    if (!options().dryRun()) {
      session.announce(JobEntry.Kind.REHASH);
    }
    RecordedJob record = session.openRecord();
    requireFitting(pass().options, record);
    pipeline.requireWritable(session.target(), true, Collections.emptyList());
  }

  @Override
  public List<Phase> phases() {
    return Arrays.asList(new Phase("compare", this::compare), new Phase("apply", this::apply));
  }

  @Override
  public Result result() {
    return Result.of(Collections.singletonMap("rehashed_rows", StoredHash.outdated(findings())));
  }

  /** Later merges must have the rehash's options. */
  @Override
  public void finish() {
    RecordedJob record = session.record();
    record.verify(pass().target, true);
    record.describe(line -> line.withCount(StepField.UPDATED, StoredHash.outdated(findings())));
    record.listSideTables(false, false);
    record.finish(
        session.ownWrites(),
        stored -> {
          if (stored.meaning().isKnown()) {
            stored.setMeaning(stored.meaning().with(pass().options, Meaning.OF_HASHES));
          }
        });
  }

  private String compare() {
    pipeline.compare(pass());
    return "Comparing the hashes of " + session.target() + " with its rows";
  }

  private String apply() {
    boolean isDryRun = pass().options.dryRun();
    if (!isDryRun && pass().target.gainsColumns()) {
      pipeline.addColumns(session.target(), pass().target.added());
    }
    long rows = StoredHash.outdated(findings());
    if (isDryRun || rows == 0) {
      return "No rows are written";
    }
    pipeline.mendHashes(pass(), Write.Kind.TARGET);
    return "Writing " + Messages.count(rows, "row");
  }

  /** Refuses options that the merges have not had, apart from those that a rehash is for. */
  private static void requireFitting(MergeOptions options, RecordedJob record) {
    record
        .record()
        .meaning()
        .require(
            options,
            EnumSet.of(Option.SCD, Option.KEY, Option.VALID_FROM, Option.VALID_TO),
            RecordedMerge.HOW_TO_REDEFINE);
    TableSchema memory = record.sideTables().memory();
    if (memory != null && !options.mode().hasSequence()) {
      throw Option.SEQUENCE.refuse(
          "is not set, but " + memory + " shows that the merges have one. Set it as they do.");
    }
  }

  private Pass pass() {
    if (pass == null) {
      MergeOptions options = options();
      pass = Pass.overHashes(options, targetOf(options), true);
    }
    return pass;
  }

  private Target targetOf(MergeOptions options) {
    TableSchema stored = Lookup.writableTarget(session.catalog(), options.target());
    String name = options.text(Option.HASH);
    if (name == null) {
      throw Option.HASH.refuse("is none, so there is nothing to rehash.");
    }
    if (stored.column("row_hash") != null && !options.list(Option.IGNORE).contains("row_hash")) {
      // A misspelt name must not add a second hash column.
      Lookup.column(stored, Option.HASH, name);
    }
    List<Column> added =
        stored.column(name) == null
            ? Collections.singletonList(new Column(name, ColumnType.BIGINT))
            : Collections.emptyList();
    Target target = new Target(stored, added, options, session.record().trust());
    if (!options.mode().keepsHistory()
        && stored.column("valid_to") != null
        && !options.list(Option.IGNORE).contains("valid_to")) {
      throw Option.SCD.refuse(
          "is 1, but " + stored + " has a column valid_to. Set it to 2, or ignore that column.");
    }
    return target;
  }

  private MergeOptions options() {
    return session.options(TableSchema::properties);
  }
}
