package org.hivemerge.core.adoption;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ColumnConventionsTest {
  @Test
  void aFlagIsFoundWithItsValues() {
    history("is_current boolean", "FALSE", "TRUE", "TRUE").assertFinds("", "current=is_current");
    history("live tinyint", "0", "1", "1").assertFinds("", "current=live", "current_values=1,0");
    history("current_ind string", "H", "C", "C")
        .assertFinds("", "current=current_ind", "current_values=C,H")
        .assertFinds("current=current_ind", "current_values=C,H")
        .assertFinds("current=none", "ignore=`current_ind`");
  }

  @Test
  void aUsualValueOfAFlagImpliesItsOpposite() {
    new ExistingTable(
            "valid_from date; valid_to date; cur string; vip string", "1|2026-01-01|NULL|Y|Y")
        .assertFinds("inclusive_end=none", "current=cur", "current_values=Y,N", "ignore=`vip`");
    new ExistingTable("valid_from date; valid_to date; cur string")
        .assertAsks("", "current", "no values yet")
        .assertAsks("current=cur", "current_values");
  }

  @Test
  void aDoubtfulFlagIsAskedFor() {
    history("status string", "old", "new", "new").assertAsks("", "current", "'old' on closed");
    history("expired boolean", "true", "false", "false").assertAsks("", "current");
    history("is_latest string", "Y", "Y", "Y").assertAsks("", "current", "merge.ignore");
    history("cur string; live int", "N|0", "Y|1", "Y|1").assertAsks("", "current", "cur, live");
    history("current_tier string", "a", "b", "c").assertFinds("", "ignore=`current_tier`");
  }

  @Test
  void givenValuesMustBeThoseOfTheRows() {
    history("cur string", "N", "Y", "Y")
        .assertContradicts("current=cur current_values=N,Y", "current_values")
        .assertContradicts("current=cur current_values=1,0", "current_values");
    history("cur string", "N", "Y", "1")
        .assertAsks("current=cur", "current_values", "'1' or 'Y'")
        .assertContradicts("current=cur current_values=Y,N", "current_values");
    history("cur string", "Y", "Y", "Y").assertFinds("current=cur current_values=Y,N");
    history("gone boolean", "true", "false", "false").assertContradicts("current=gone", "current");
  }

  @Test
  void aUniqueBigintThatIsNamedLikeAnIdNumbersTheVersions() {
    history(
            "dim_key bigint; old_hash bigint; region_id bigint; batch_id bigint",
            "1|7|5|1",
            "2|8|5|2",
            "3|9|5|3")
        .assertFinds("", "version_id=dim_key", "ignore=`old_hash`, `region_id`, `batch_id`");
    new ExistingTable("sk bigint").assertFinds("scd=1", "version_id=sk");
  }

  @Test
  void anIdThatHiveFillsStaysIgnored() {
    ExistingTable table = history("sk bigint", "1", "2", "3");
    assertThat(table.assertFinds("ignore=sk").propose("ignore=sk").remarks())
        .singleElement()
        .asString()
        .startsWith("New rows get NULL in sk");
    table.defaults.put("sk", "SURROGATE_KEY()");
    table.assertFinds("", "ignore=`sk`");
    assertThat(table.propose("ignore=sk").remarks()).isEmpty();
  }

  @Test
  void aDoubtfulIdIsAskedFor() {
    history("sk int", "1", "2", "3").assertAsks("", "version_id", "Make it a BIGINT");
    history("points bigint", "1", "2", "3")
        .assertAsks("", "version_id", "its name")
        .assertFinds("version_id=none", "ignore=`points`");
    history("sk bigint", "1", "2", "NULL")
        .assertAsks("", "version_id", "NULL in 1 row")
        .assertFinds("version_id=sk");
    history("sk bigint", "1", "1", "2")
        .assertAsks("", "version_id", "share")
        .assertContradicts("version_id=sk", "version_id");
    history("a_id bigint; b_id bigint", "1|1", "2|2", "3|3")
        .assertAsks("", "version_id", "a_id, b_id");
  }

  @Test
  void auditColumnsAreWrittenIfTheyRecordEachChange() {
    new ExistingTable("load_ts timestamp; modified_on date; created_by string; updated_by string")
        .assertFinds(
            "scd=1",
            "written_at=modified_on",
            "written_by=updated_by",
            "ignore=`load_ts`, `created_by`");
    new ExistingTable("etl_time string; etl_dt string", "1|2026-01-01 03:00:00|20260101")
        .assertFinds("scd=1", "written_at=etl_time", "ignore=`etl_dt`");
    new ExistingTable("etl_time varchar(19)", "1|2026-01-01 03:00:00")
        .assertFinds("scd=1", "ignore=`etl_time`");
    new ExistingTable("load_ts timestamp; etl_ts timestamp").assertAsks("scd=1", "written_at");
  }

  @Test
  void aTimeOrABooleanOfUnknownUseIsAskedFor() {
    ExistingTable table = new ExistingTable("seen timestamp; deleted boolean; note string");
    table
        .assertRefuses("scd=1", "MERGE_BAD_OPTION: merge.ignore", "Set it to seen,deleted,note")
        .assertFinds("scd=1 ignore=seen,deleted,note");
    table.defaults.put("seen", "CURRENT_TIMESTAMP()");
    table.defaults.put("deleted", "false");
    table.assertFinds("scd=1", "ignore=`seen`, `deleted`, `note`");
  }

  @Test
  void anAuditColumnThatTheSourceHasTooIsNotComparedUnasked() {
    new ExistingTable("etl_ts timestamp; updated_at timestamp")
        .withSource("etl_ts timestamp; updated_at timestamp")
        .assertAsks("scd=1", "ignore", "a change of etl_ts would")
        .assertFinds("scd=1 ignore=etl_ts")
        .assertFinds("scd=1 ignore=none")
        .assertFinds("scd=1 sequence=etl_ts");
  }

  /** A closed version, the open one that follows it, and the only one of another key. */
  private static ExistingTable history(String columns, String closed, String open, String other) {
    return new ExistingTable(
        "valid_from date; valid_to date; " + columns,
        "1|2026-01-01|2026-02-01|" + closed,
        "1|2026-02-01|NULL|" + open,
        "2|2026-01-01|NULL|" + other);
  }
}
