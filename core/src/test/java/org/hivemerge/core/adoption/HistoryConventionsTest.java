package org.hivemerge.core.adoption;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class HistoryConventionsTest {
  private static final String DATES = "valid_from date; valid_to date";
  private static final String TIMES = "valid_from timestamp; valid_to timestamp";
  private static final String NUMBERS = "valid_from bigint; valid_to bigint";
  private static final String TEXTS = "valid_from string; valid_to string";
  private static final String[] EXCLUSIVE = {"1|2026-01-01|2026-02-01", "1|2026-02-01|NULL"};
  private static final String[] INCLUSIVE = {"1|2026-01-01|2026-01-31", "1|2026-02-01|NULL"};

  @Test
  void aUsualDimensionIsRecognisedWhole() {
    new ExistingTable(
            "customer_sk bigint; eff_start_dt string; eff_end_dt string; cur char(1); etl_batch string; updated_at timestamp; created_at timestamp",
            "1|10|1900-01-01|2026-02-28|N|mon|2026-03-01|2026-01-01",
            "1|12|2026-03-01|9999-12-31|Y|tue|2026-03-01|2026-03-01",
            "2|11|1900-01-01|9999-12-31|Y|tue|2026-01-01|2026-01-01")
        .assertFinds(
            "",
            "valid_from=eff_start_dt",
            "valid_to=eff_end_dt",
            "time_format=yyyy-MM-dd",
            "open_end=9999-12-31",
            "inclusive_end=day",
            "current=cur",
            "current_values=Y,N",
            "first_from=1900-01-01",
            "version_id=customer_sk",
            "written_by=etl_batch",
            "written_at=updated_at",
            "ignore=`created_at`");
  }

  @Test
  void aTableWithTheDefaultsNeedsNoOption() {
    new ExistingTable(DATES, EXCLUSIVE).assertFinds("");
    new ExistingTable(NUMBERS, "1|5|8", "1|8|NULL").assertFinds("");
    new ExistingTable(TIMES).assertFinds("");
    ExistingTable young = new ExistingTable(DATES, "1|2026-01-01|NULL").assertFinds("");
    assertThat(young.propose("").remarks()).singleElement().asString().contains("inclusive_end");
  }

  @Test
  void boundariesAreTakenOnlyIfNamesAndRowsAgree() {
    new ExistingTable("effective_date date; expiry_date date", EXCLUSIVE)
        .assertFinds("", "valid_from=effective_date", "valid_to=expiry_date");
    new ExistingTable("a date; b date", EXCLUSIVE)
        .assertAsks("", "valid_to")
        .assertAsks("valid_to=b", "valid_from", "whether a starts")
        .assertFinds("valid_from=a valid_to=b");
    new ExistingTable("start_date date; end_date date; promo_end date")
        .assertAsks("", "valid_to", "end_date, promo_end");
    new ExistingTable("startdate date; enddate date", "1|2026-01-01|NULL", "1|2026-02-01|NULL")
        .assertAsks("", "valid_to", "overlap");
    new ExistingTable("a date; b date", "1|2026-01-01|2026-02-01")
        .assertContradicts("valid_from=b valid_to=a", "valid_from");
    new ExistingTable("a date; b string")
        .assertRefuses("valid_from=a valid_to=b", "MERGE_BAD_TARGET", "one type");
  }

  @Test
  void aTableMayHaveAnEndAlone() {
    new ExistingTable("hash int; end_date date; sent_to string", "1|7|NULL|Ann", "2|8|NULL|Bo")
        .assertAsks("", "valid_from")
        .assertFinds("valid_to=end_date", "valid_from=none", "ignore=`hash`, `sent_to`");
  }

  @Test
  void type1DoesNotTakeAHistoryForAuditColumns() {
    new ExistingTable(NUMBERS, "1|5|NULL").assertRefuses("scd=1", "MERGE_BAD_OPTION: merge.scd");
    new ExistingTable("end_dt string", "1|99991231")
        .assertRefuses("scd=1", "MERGE_BAD_OPTION: merge.scd", "end_dt");
  }

  @Test
  void textAndIntegersShowTheirFormat() {
    new ExistingTable(NUMBERS, "1|20260101|20260228", "1|20260301|99991231")
        .assertFinds("", "time_format=yyyyMMdd", "open_end=9999-12-31", "inclusive_end=day");
    new ExistingTable(
            TEXTS,
            "1|2026-01-01 08:00:00|2026-01-02 07:59:59",
            "1|2026-01-02 08:00:00|9999-12-31 23:59:59")
        .assertFinds(
            "",
            "time_format=yyyy-MM-dd HH:mm:ss",
            "open_end=9999-12-31 23:59:59",
            "inclusive_end=second");
    new ExistingTable(TEXTS, EXCLUSIVE)
        .assertFinds("time_format=yyyy-MM-dd")
        .assertContradicts("time_format=yyyyMMdd", "time_format", "yyyy-MM-dd");
    new ExistingTable(TEXTS).assertAsks("", "time_format");
  }

  @Test
  void otherOrSeveralFormatsAreRefused() {
    new ExistingTable(TEXTS, "1|2026-01-01|20260201", "1|20260201|NULL")
        .assertMixes("", "yyyy-MM-dd, yyyyMMdd", "merge.time_format")
        .assertMixes("time_format=yyyyMMdd");
    new ExistingTable(TEXTS, "1|2026-01-01|open").assertMixes("", "'open'");
    new ExistingTable(TEXTS, "1|31/01/2026|NULL")
        .assertRefuses("", "MERGE_BAD_TARGET", "31/01/2026", "merge.time_format")
        .assertRefuses("show_keys=false", "MERGE_BAD_TARGET", "of another kind");
  }

  @Test
  void integerDatesStayPlainWhereMergesTreatThemSo() {
    String[] rows = {"1|20260101|20260115", "1|20260115|99991231"};
    new ExistingTable(NUMBERS, rows).assertFinds("open_end=99991231");
    new ExistingTable(NUMBERS, "1|20260101|NULL").withSource("day int").assertFinds("sequence=day");
    new ExistingTable(NUMBERS, "1|20260101|NULL").adopted().assertFinds("");
    new ExistingTable(NUMBERS, "1|20260101|20260114", "1|20260115|99991231")
        .assertAsks("open_end=99991231", "time_format", "yyyyMMdd");
  }

  @Test
  void theDistanceToTheNextStartGivesTheUnit() {
    new ExistingTable(DATES, INCLUSIVE).assertFinds("", "inclusive_end=day");
    new ExistingTable(TIMES, INCLUSIVE).assertFinds("", "inclusive_end=day");
    new ExistingTable(TIMES, "1|2026-01-01|2026-01-01 23:59:59.999", "1|2026-01-02|NULL")
        .assertFinds("", "inclusive_end=millisecond");
    new ExistingTable(TIMES, "1|2026-01-01|2026-01-01 23:59:59.999999", "1|2026-01-02|NULL")
        .assertFinds("", "inclusive_end=microsecond");
    new ExistingTable(NUMBERS, "1|3|6", "1|7|9", "1|15|NULL").assertFinds("", "inclusive_end=1");
    new ExistingTable(TIMES, "1|2026-01-01|2026-01-02 06:00:00", "1|2026-01-03 06:00:00|NULL")
        .assertFinds("");
  }

  @Test
  void endsOfTwoKindsAreRefusedUnlessTheUserCallsTheFewerOnesGaps() {
    String[] oneGap = {
      "1|2026-01-01|2026-01-05", "1|2026-01-05|2026-01-10", "1|2026-01-11|NULL",
    };
    new ExistingTable(DATES, oneGap)
        .assertMixes("", "set merge.inclusive_end to none")
        .assertContradicts("inclusive_end=day", "inclusive_end")
        .assertFinds("inclusive_end=none")
        .adopted()
        .assertFinds("");
    new ExistingTable(
            DATES,
            "1|2026-01-01|2026-01-04",
            "1|2026-01-05|2026-01-09",
            "1|2026-01-10|2026-01-20",
            "1|2026-01-20|NULL")
        .assertMixes("", "Make all ends alike", "merge.inclusive_end")
        .assertContradicts("inclusive_end=none", "inclusive_end");
  }

  @Test
  void aUnitMustNotContradictTheRows() {
    new ExistingTable(DATES, EXCLUSIVE)
        .assertContradicts("inclusive_end=day", "inclusive_end", "Set it to none");
    new ExistingTable(DATES, INCLUSIVE)
        .assertFinds("inclusive_end=day")
        .assertContradicts("inclusive_end=none", "inclusive_end", "Set it to day")
        .adopted()
        .assertAsks("", "inclusive_end")
        .assertFinds("inclusive_end=none");
  }

  @Test
  void aUnitIsAskedForWhereTheRowsCannotShowIt() {
    new ExistingTable(DATES, "1|2026-01-01|9999-12-31")
        .assertAsks("", "inclusive_end")
        .assertFinds("inclusive_end=day", "open_end=9999-12-31")
        .assertFinds("open_end=9999-12-31");
    new ExistingTable(
            TIMES,
            "1|2026-01-01|2026-01-01 23:59:00",
            "1|2026-01-02|2026-01-02 23:59:00",
            "1|2026-01-03|NULL")
        .assertAsks("", "inclusive_end", "equally long");
  }

  @Test
  void theOpenEndIsTheOneFarOffEnd() {
    new ExistingTable(NUMBERS, "1|5|8", "1|8|999999999").assertFinds("", "open_end=999999999");
    new ExistingTable(DATES, "1|2026-01-01|2026-02-01", "1|2026-02-01|2099-12-31")
        .assertFinds("", "open_end=2099-12-31")
        .assertContradicts("open_end=9999-12-31", "open_end", "2099-12-31")
        .assertContradicts("open_end=none", "open_end");
    new ExistingTable(DATES, EXCLUSIVE)
        .assertContradicts("open_end=9999-12-31", "open_end", "NULL");
    new ExistingTable(DATES, "1|2026-01-01|2030-12-31")
        .assertAsks("", "open_end", "2030-12-31")
        .assertFinds("open_end=2030-12-31");
  }

  @Test
  void twoOpenEndsAreRefusedUntilTheUserChooses() {
    new ExistingTable(DATES, "1|2026-01-01|NULL", "2|2026-01-01|9999-12-31")
        .assertMixes("", "merge.open_end to 9999-12-31")
        .assertFinds("open_end=9999-12-31");
    new ExistingTable(DATES, "1|2026-01-01|2999-12-31", "2|2026-01-01|9999-12-31")
        .assertMixes("", "merge.open_end to 2999-12-31");
  }

  @Test
  void firstVersionsShareAFarOffStartOrDoNot() {
    new ExistingTable(DATES, "1|1970-01-01|NULL", "2|1970-01-01|NULL")
        .assertFinds("", "first_from=1970-01-01")
        .assertFinds("first_from=none")
        .assertContradicts("first_from=1900-01-01", "first_from", "1970-01-01");
    new ExistingTable(DATES, "1|2020-01-01|NULL", "2|2020-01-01|NULL")
        .assertFinds("")
        .assertFinds("first_from=2020-01-01")
        .assertContradicts("first_from=1900-01-01", "first_from");
    new ExistingTable(DATES, "1|1900-01-01|NULL", "2|2026-01-01|NULL")
        .assertAsks("", "first_from", "only 1 of the 2 keys")
        .assertFinds("first_from=1900-01-01");
    new ExistingTable(DATES, "1|1871-03-04|NULL", "2|1889-01-01|NULL").assertFinds("");
  }
}
