package org.hivemerge.hive.sql;

import java.util.List;
import java.util.Map;
import org.hivemerge.core.columns.Target;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;

/**
 * All that statements say differently of stored rows in each {@link Mode}, over the alias {@code
 * t}. A list holds conditions that must all be met, and is empty if every row qualifies.
 */
public interface VersionsSql {
  static VersionsSql of(Target target, RunValues values) {
    if (!target.mode().keepsHistory()) {
      return new SingleRowSql();
    }
    return target.editsAnyVersion()
        ? new SplicedHistorySql(target, values)
        : new HistorySql(target, values);
  }

  /** A row's start, which is NULL if the table stores none. */
  String start(ColumnType type);

  /** A row's end, which is NULL while it is open. */
  String end(ColumnType type);

  List<String> isOpen();

  /** The rows that a batch can change or be compared with. */
  List<String> bearsOnBatch();

  /** The rows that a snapshot would have to end. */
  List<String> outlastsBatch();

  /** That a row has the boundaries which the edit {@code e} saw. */
  List<String> isAsSeen();

  /**
   * The rows of a key that a staged edit names.
   *
   * @param joins a {@link StagedEdit.Joins}
   * @param start the {@link #nameOfVersion}, if any version can be edited
   * @param ended false if no edit joins an ended version, which spares the join a second key
   */
  List<String> joins(String joins, String start, boolean ended);

  /** What tells the stored version that a work table's row has seen from the key's others. */
  default String nameOfVersion(String alias) {
    return alias + ".version_from";
  }

  /** What the column for a version's start gets. */
  default String startColumn(String start) {
    return start;
  }

  /** What the columns that show an end get, given one that is NULL for an open version. */
  Map<Column, String> endColumns(String end);

  /** That the flag of the open version contradicts the row's end. */
  String hasWrongFlag();

  /** What merge_verdict must know of the versions, by the names of its facts. */
  Map<String, String> facts(boolean datesBatch);
}
