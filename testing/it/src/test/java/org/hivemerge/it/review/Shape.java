package org.hivemerge.it.review;

import java.util.Map;
import org.hivemerge.it.HiveTest;

/** The kinds of table and feed on which the seeded tests run. All have the values a, b and c. */
enum Shape {
  TYPE_1(", row_hash BIGINT", "", "scd=1"),
  TYPE_1_PATCHES(", row_hash BIGINT", "", "scd=1", "sequence=happened, lsn", "patch=*"),
  INCREMENTS(HiveTest.HISTORY, ""),
  SNAPSHOTS(HiveTest.HISTORY, "", "snapshot=true", "max_delete=1"),
  EXTRACTS(HiveTest.HISTORY, "", "snapshot_by=happened", "max_delete=1"),
  EVENTS(HiveTest.HISTORY, "", "sequence=happened, lsn"),
  LOG_OF_PATCHES(HiveTest.HISTORY, "", "sequence=lsn", "dated_by=happened", "patch=*"),
  OVERWRITES(HiveTest.HISTORY, "", "overwrite=b", "overwrite_all=c"),
  NO_STARTS(", valid_to DATE", "", "hash=none", "valid_from=none"),
  /** A version moves to another partition when it is closed or reopened. */
  DIMENSION(
      ", row_hash BIGINT, valid_from STRING, valid_to STRING, sk BIGINT, written TIMESTAMP",
      "PARTITIONED BY (cur STRING)",
      "sequence=happened, lsn",
      "time_format=yyyy-MM-dd",
      "inclusive_end=day",
      "open_end=9999-12-31",
      "first_from=1900-01-01",
      "current=cur",
      "current_values=Y,N",
      "version_id=sk",
      "written_at=written");

  static final String VALUES = "id INT, a STRING, b INT, c STRING";

  final String columns;
  final String layout;
  private final String options;

  Shape(String moreColumns, String layout, String... options) {
    columns = VALUES + moreColumns;
    this.layout = layout;
    this.options = String.join("\n", options);
  }

  Map<String, String> options() {
    return HiveTest.parse(options.lines().toArray(String[]::new));
  }

  /** Tells whether the source's rows have times of their own. */
  boolean datesRows() {
    return options.contains("happened");
  }

  boolean keepsHistory() {
    return !options.contains("scd=1");
  }

  /** Selects a row's start and its exclusive end, as dates or NULL. */
  String interval() {
    if (this == DIMENSION) {
      return "valid_from, IF(cur = 'Y' AND valid_to = '9999-12-31', NULL, date_add(valid_to, 1))";
    }
    return (keepsHistory() && this != NO_STARTS ? "valid_from, " : "NULL AS valid_from, ")
        + (keepsHistory() ? "valid_to" : "NULL AS valid_to");
  }
}
