package org.hivemerge.hive.sql;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.text.Labelled;

/**
 * The fields of the narrow rows that merge_rule takes, and the columns of the rows that it gives.
 */
public enum RuleField implements Labelled {
  // It only takes these.
  SIDE("string"),
  CHECKED_HASH("bigint"),
  FLAG(""),
  SHARES_ID("boolean"),
  OUT_OF_SCOPE("boolean"),
  PARTITION_NAME("string"),
  BATCH("string"),
  LOSS("string"),
  DELETES("boolean"),
  UNFIT_KEY("boolean"),

  // It takes and gives these.
  KEY_DIGEST("string"),
  VERSION_HASH("bigint"),
  VERSION_FROM(""),
  VERSION_TO(""),
  VERSION_ID("bigint"),
  EVENT_ORDER("string"),
  EVENT_TIME(""),
  CELLS("binary"),
  /** The packed values of a tiny source's row. */
  SOURCE_ROW("binary"),

  // It only gives these. The finding of an edit is its kind, and only a total has a key count.
  FINDING("string"),
  JOINS("string"),
  NEXT_FROM(""),
  NEXT_TO(""),
  IS_OPEN("boolean"),
  KEEPS_STORED("boolean"),
  KEY_COUNT("bigint"),
  SOURCE_ROWS("bigint"),
  EVENT_COUNT("bigint"),
  COVERED_KEYS("bigint"),
  HASH_SUM("string"),
  EXAMPLE("string");

  private final String type;

  /** Takes the empty text for a type that depends on the table. */
  RuleField(String type) {
    this.type = type;
  }

  public static List<RuleField> given() {
    return new ArrayList<>(EnumSet.range(KEY_DIGEST, EXAMPLE));
  }

  /** Takes the types of the table's boundaries, and of its events' times. */
  public ColumnType type(ColumnType boundary, ColumnType time) {
    if (type.isEmpty()) {
      return this == EVENT_TIME ? time : boundary;
    }
    return ColumnType.parse(type);
  }

  public boolean takes(String typeName) {
    return compareTo(FINDING) < 0
        && (type.isEmpty() || type.equals(typeName) || typeName.equals("void"));
  }

  @Override
  public String toString() {
    return label();
  }
}
