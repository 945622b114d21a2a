package org.hivemerge.core.jobs;

import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.hivemerge.core.columns.Lookup;
import org.hivemerge.core.columns.Target;
import org.hivemerge.core.findings.Findings;
import org.hivemerge.core.findings.Tally;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.Catalog;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.core.sidetables.EventMemory;
import org.hivemerge.core.sidetables.SideTable;

/**
 * Fills the target's hash column from today's columns, and adds that column if it is missing. It
 * adds no version.
 */
public final class Rehash {
  private final MergeOptions options;
  private final Target target;
  private final SideTable memory;

  /** Throws a {@link Refusal} if the options do not fit the tables. */
  public Rehash(MergeOptions options, Catalog catalog) {
    this.options = options;

    TableSchema stored = Lookup.fullAcidTarget(catalog, options.target());
    String name = options.hash();
    if (name == null) {
      throw Option.HASH.refuse("is none, so there is nothing to rehash.");
    }
    if (stored.column("row_hash") != null && !options.ignore().contains("row_hash")) {
      // A misspelt name must not add a second hash column.
      Lookup.column(stored, Option.HASH, name);
    }
    List<Column> added =
        stored.column(name) == null
            ? Collections.singletonList(new Column(name, ColumnType.BIGINT))
            : Collections.emptyList();
    target = new Target(stored, added, options);

    if (!options.mode().keepsHistory()
        && stored.column("valid_to") != null
        && !options.ignore().contains("valid_to")) {
      throw Option.SCD.refuse(
          "is 1, but " + stored + " has a column valid_to. Set it to 2, or ignore that column.");
    }
    memory = EventMemory.of(catalog, options.target());
    if (memory.exists() && !options.mode().hasSequence()) {
      throw Option.SEQUENCE.refuse(
          "is not set, but "
              + memory.name()
              + " holds hashes too. Set it as the merges do, or drop that table.");
    }
  }

  public Target target() {
    return target;
  }

  public Column hash() {
    return Objects.requireNonNull(target.hash());
  }

  public TableName memory() {
    return memory.name();
  }

  public boolean addsColumn() {
    return target.gainsColumns() && !options.dryRun();
  }

  /** Tells whether the memory of events has old hashes that lead to the target's rows. */
  public boolean remapsEvents() {
    return memory.exists() && !target.gainsColumns() && !options.dryRun();
  }

  public boolean writes(Findings findings) {
    return !options.dryRun() && findings.keys(Tally.COUNTED) > 0;
  }
}
