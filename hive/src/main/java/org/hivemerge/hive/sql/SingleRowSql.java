package org.hivemerge.hive.sql;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.hivemerge.core.findings.StagedEdit.Joins;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;

/** Type 1: a key has one row, which has no boundaries and counts as open. */
final class SingleRowSql implements VersionsSql {
  @Override
  public String start(ColumnType type) {
    return Sql.nullOf(type);
  }

  @Override
  public String end(ColumnType type) {
    return Sql.nullOf(type);
  }

  @Override
  public List<String> isOpen() {
    return Collections.emptyList();
  }

  @Override
  public List<String> bearsOnBatch() {
    return Collections.emptyList();
  }

  @Override
  public List<String> outlastsBatch() {
    return Collections.emptyList();
  }

  @Override
  public List<String> isAsSeen() {
    return Collections.emptyList();
  }

  @Override
  public List<String> joins(String joins, String start, boolean ended) {
    return Collections.singletonList(joins + " = " + Sql.word(Joins.OPEN));
  }

  @Override
  public Map<Column, String> endColumns(String end) {
    return Collections.emptyMap();
  }

  @Override
  public String hasWrongFlag() {
    return "false";
  }

  @Override
  public Map<String, String> facts(boolean datesBatch) {
    return Collections.emptyMap();
  }
}
