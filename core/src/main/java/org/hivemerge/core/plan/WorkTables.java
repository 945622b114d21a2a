package org.hivemerge.core.plan;

import java.util.regex.Pattern;
import org.hivemerge.core.schema.TableName;

/** The names of a merge's temporary tables. They are unique, so that none hides a user's table. */
public final class WorkTables {
  /** The second name is Hive's own, for MERGE's cardinality check. Hive recreates it on demand. */
  private static final Pattern NAME =
      Pattern.compile("hive_merge_([0-9a-f]{16}|plan)_[a-z]+|merge_tmp_table");

  private static final String PLAN_PREFIX = "hive_merge_plan_";

  private final String database;
  private final String prefix;

  /** Takes a random number that is new for each merge. */
  public WorkTables(String database, long mergeId) {
    this(database, String.format("hive_merge_%016x_", mergeId));
  }

  private WorkTables(String database, String prefix) {
    this.database = database;
    this.prefix = prefix;
  }

  /** The fixed names in a written plan, which leaves the database empty. */
  public static WorkTables ofWrittenPlan(String database) {
    return new WorkTables(database, PLAN_PREFIX);
  }

  /** Tells whether a temporary table's name is one that some merge made. */
  public static boolean isWorkTable(String table) {
    return NAME.matcher(table).matches();
  }

  /** The copy of a source that is a view, or needs casts. */
  TableName batch() {
    return named("batch");
  }

  /** The narrow rows of one side, if a statement of their own gathers them. */
  TableName gathered(Slot side) {
    return named(Findings.label(side).replace("gather_", ""));
  }

  /**
   * Tells whether a written plan is running, whose statements may be those of an earlier release.
   */
  boolean areOfWrittenPlan() {
    return prefix.equals(PLAN_PREFIX);
  }

  /** A few rows of totals: see {@link Findings}. */
  public TableName summary() {
    return named("summary");
  }

  /** The digests of all erased keys. */
  public TableName digests() {
    return named("digests");
  }

  /** The rows that must be fetched, and the changes to the memory of events. */
  TableName wanted() {
    return named("wanted");
  }

  /** One row for each row of the target to add or change. */
  public TableName edits() {
    return named("edits");
  }

  private TableName named(String role) {
    return new TableName(database, prefix + role);
  }
}
