package org.hivemerge.core.jobs;

import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import org.hivemerge.core.columns.Lookup;
import org.hivemerge.core.columns.Target;
import org.hivemerge.core.columns.Trust;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.findings.Findings;
import org.hivemerge.core.findings.Tally;
import org.hivemerge.core.ledger.StepField;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.record.Meaning;
import org.hivemerge.core.record.RecordedJob;
import org.hivemerge.core.schema.Catalog;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.schema.TableSchema;

/**
 * Fills the target's hash column from today's columns, and adds that column if it is missing. It
 * adds no version.
 */
public final class Rehash {
  private final MergeOptions options;
  private final Target target;

  /** Throws a {@link Refusal} if the options do not fit the tables. */
  public Rehash(MergeOptions options, Catalog catalog, Trust trust) {
    this.options = options;

    TableSchema stored = Lookup.fullAcidTarget(catalog, options.target());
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
    target = new Target(stored, added, options, trust);

    if (!options.mode().keepsHistory()
        && stored.column("valid_to") != null
        && !options.list(Option.IGNORE).contains("valid_to")) {
      throw Option.SCD.refuse(
          "is 1, but " + stored + " has a column valid_to. Set it to 2, or ignore that column.");
    }
  }

  /** Refuses options that the merges have not had, apart from those that a rehash is for. */
  public void requireFitting(RecordedJob job) {
    Meaning meaning = job.record().meaning();
    meaning.require(
        options,
        EnumSet.of(Option.SCD, Option.KEY, Option.VALID_FROM, Option.VALID_TO),
        RecordedMerge.HOW_TO_REDEFINE);
    TableSchema memory = job.sideTables().memory();
    if (memory != null && !options.mode().hasSequence()) {
      throw Option.SEQUENCE.refuse(
          "is not set, but " + memory + " shows that the merges have one. Set it as they do.");
    }
  }

  /** Later merges must have the rehash's options. */
  public void finish(RecordedJob job, Findings findings, long ownWrites) {
    job.verify(target, true);
    job.describe(line -> line.withCount(StepField.UPDATED, findings.keys(Tally.COUNTED)));
    job.listSideTables(false, false);
    job.finish(
        ownWrites,
        record -> {
          if (record.meaning().isKnown()) {
            record.setMeaning(record.meaning().with(options, Meaning.OF_HASHES));
          }
        });
  }

  public Target target() {
    return target;
  }

  public boolean addsColumn() {
    return target.gainsColumns() && !options.dryRun();
  }

  public boolean writes(Findings findings) {
    return !options.dryRun() && findings.keys(Tally.COUNTED) > 0;
  }
}
