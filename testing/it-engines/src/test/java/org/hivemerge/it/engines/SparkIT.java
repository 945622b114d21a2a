package org.hivemerge.it.engines;

import static java.time.temporal.ChronoField.NANO_OF_SECOND;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.assertj.core.api.SoftAssertions;
import org.hivemerge.core.hash.RowEncoder;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

/** What docs/reference/row-hash.md says, on a Spark whose JVM and session are in the given zone. */
@ParameterizedClass
@CsvSource({"spark3, America/New_York", "spark3, UTC", "spark4, America/New_York", "spark4, UTC"})
class SparkIT {
  private static final String SKIPPED_IN_NEW_YORK = "TIMESTAMP '2026-03-08 02:30:00'";

  private static Engine spark;

  @Parameter(0)
  String runtime;

  @Parameter(1)
  String zone;

  @BeforeParameterizedClassInvocation
  static void start(String runtime, String zone, @TempDir Path folder) throws Exception {
    spark = Engine.spark(runtime, zone, folder);
    for (String creation : SparkPage.read().creations()) {
      spark.run(creation);
    }
  }

  @AfterParameterizedClassInvocation
  static void stop() throws Exception {
    if (spark != null) {
      spark.stop();
    }
  }

  @Test
  void isTheReleaseThatTheBuildNamesInTheZone() throws Exception {
    assertThat(one("SELECT version(), current_timezone()"))
        .startsWith(System.getProperty(runtime + ".version"))
        .endsWith(zone);
  }

  @Test
  @Tag("core")
  void theExampleGivesWhatThePageShows() throws Exception {
    SparkPage page = SparkPage.read();
    assertThat(spark.run(page.query())).containsExactly(page.result());
  }

  @Test
  void aPermanentFunctionGivesTheSameHash() throws Exception {
    spark.run(SparkPage.read().creations().get(0).replace("TEMPORARY FUNCTION ", "FUNCTION my_"));
    assertThat(one("SELECT default.my_row_hash(7)")).isEqualTo(hash(row -> row.putInteger(7)));
  }

  @Test
  void leavesOutOnlyTheValuesThatSparkDoesNotHave() throws Exception {
    assertThat(GoldenVector.all().stream().filter(v -> !sparkHas(v)).map(GoldenVector::sql))
        .containsExactly(
            "TIMESTAMP '2026-11-01 01:30:00.123456789'",
            "TIMESTAMP '9999-12-31 23:59:59.999999999'",
            "CAST('2026-01-31 06:30:00.25 UTC' AS TIMESTAMP WITH LOCAL TIME ZONE)",
            "CAST('2026-01-31 15:30:00.25 Asia/Tokyo' AS TIMESTAMP WITH LOCAL TIME ZONE)",
            "create_union(0, 1, 'a')",
            "create_union(1, 1, 'a')");
  }

  @Test
  @Tag("core")
  void constantsGiveTheVectors() throws Exception {
    List<GoldenVector> vectors = vectors().stream().filter(v -> !isInterval(v)).toList();
    assertHashes(vectors, i -> vectors.get(i).sql(), "");
  }

  @Test
  void constantIntervalsAreRefused() throws Exception {
    List<GoldenVector> intervals = vectors().stream().filter(SparkIT::isInterval).toList();
    assertThat(intervals).hasSize(4);
    for (GoldenVector interval : intervals) {
      assertThatThrownBy(() -> spark.run("SELECT row_hash(" + interval.sql() + ")"))
          .hasMessageContaining("Spark passes a constant interval as NULL");
    }
  }

  @Test
  void columnsGiveTheVectors() throws Exception {
    List<GoldenVector> vectors = vectors();
    // Unlike a file, the cache holds every type. Unlike a view, it is not folded into constants.
    spark.run(
        "CACHE TABLE stored AS SELECT "
            + list(vectors.size(), i -> "struct(" + vectors.get(i).sql() + ") AS c" + i));
    assertThat(one("EXPLAIN SELECT row_hash(c2.*) FROM stored")).contains("RowHash(c2#");

    assertHashes(vectors, i -> "c" + i + ".*", " FROM stored");
  }

  @Test
  void nestedDecimalsKeepAllDigits() throws Exception {
    String digits = "0." + "9".repeat(38);
    String expected = hash(row -> row.putArray(1, i -> row.putDecimal(new BigDecimal(digits))));

    assertThat(one("SELECT row_hash(array(%sBD))".formatted(digits))).isEqualTo(expected);
    assertThat(
            one("SELECT row_hash(array(d)) FROM (SELECT explode(array(%sBD)) d)".formatted(digits)))
        .isEqualTo(expected);
  }

  @Test
  void datesAndTimesOfEveryCenturyHashAsTheyRead() throws Exception {
    List<String> rows =
        spark.run(
            """
            SELECT unix_date(d), row_hash(d), unix_seconds(t), row_hash(t) FROM (
              SELECT date_from_unix_date(CAST(id AS INT)) d, timestamp_seconds(id * 86399) t
              FROM range(-800000, 2900000, 367))""");

    assertThat(rows).hasSizeGreaterThan(10_000);
    SoftAssertions softly = new SoftAssertions();
    for (String row : rows) {
      String[] fields = row.split("\\|", -1);
      LocalDate date = LocalDate.ofEpochDay(Long.parseLong(fields[0]));
      LocalDateTime time =
          LocalDateTime.ofInstant(
              Instant.ofEpochSecond(Long.parseLong(fields[2])), ZoneId.of(zone));
      if (!fields[1].equals(hashOf(date)) || !fields[3].equals(hashOf(time))) {
        softly.fail("%s or %s has a wrong hash", date, time);
      }
    }
    softly.assertAll();
  }

  @Test
  void theDaysThatTheCalendarReformSkippedHashAsTheNextOne() throws Exception {
    String days = "SELECT explode(sequence(DATE '1582-10-05', DATE '1582-10-15')) d";
    assertThat(spark.run("SELECT row_hash(d) FROM (" + days + ")"))
        .hasSize(11)
        .containsOnly(hashOf(LocalDate.parse("1582-10-15")));
    assertThat(one("SELECT row_hash(TIMESTAMP '1582-10-10 12:00:00')"))
        .isEqualTo(hashOf(LocalDateTime.parse("1582-10-15T12:00")));
  }

  @Test
  void aSkippedTimeMovesAndARepeatedOneHashesAlike() throws Exception {
    boolean utc = zone.equals("UTC");
    assertThat(one("SELECT row_hash(CAST(TIMESTAMP_NTZ '2026-03-08 02:30:00' AS TIMESTAMP))"))
        .isEqualTo(hashOf(LocalDateTime.parse(utc ? "2026-03-08T02:30" : "2026-03-08T03:30")));
    for (String offset : utc ? List.of("Z") : List.of("-04:00", "-05:00")) {
      assertThat(one("SELECT row_hash(TIMESTAMP '2026-11-01 01:30:00.123456" + offset + "')"))
          .isEqualTo(hashOf(LocalDateTime.parse("2026-11-01T01:30:00.123456")));
    }
  }

  @Test
  void theZoneOfTheJvmCountsAndNotThatOfTheSession() throws Exception {
    LocalDateTime noon = LocalDateTime.parse("2026-01-31T12:00");
    String literal = "TIMESTAMP '" + noon + "'";
    ZoneId tokyo = ZoneId.of("Asia/Tokyo");
    spark.run("SET TIME ZONE '" + tokyo + "'");
    try {
      assertThat(one("SELECT row_hash(" + literal + ")"))
          .isEqualTo(
              hashOf(noon.atZone(tokyo).withZoneSameInstant(ZoneId.of(zone)).toLocalDateTime()));
      assertThat(one("SELECT row_hash(DATE '2026-01-31')")).isEqualTo(hashOf(noon.toLocalDate()));
      if (zone.equals("UTC")) {
        assertThat(one("SELECT row_hash(from_utc_timestamp(" + literal + ", current_timezone()))"))
            .isEqualTo(hashOf(noon));
      }
    } finally {
      spark.run("SET TIME ZONE LOCAL");
    }
  }

  @Test
  void aTimestampWithoutZoneIsRefused() {
    assertThatThrownBy(() -> spark.run("SELECT row_hash(TIMESTAMP_NTZ '2026-01-31 12:00:00')"))
        .hasMessageContaining("Hive doesn't support");
  }

  @Test
  void textColumnsComePaddedAndRepaired() throws Exception {
    spark.run("CREATE TABLE texts (c CHAR(3), v VARCHAR(3), s STRING) USING parquet");
    spark.run("INSERT INTO texts VALUES ('a', 'a', CAST(unhex('ff') AS STRING))");

    assertThat(
            one(
                """
                SELECT row_hash(c), row_hash(rtrim(c)), row_hash(v),
                  row_hash(s), row_hash(CAST(s AS BINARY)) FROM texts"""))
        .isEqualTo(
            one(
                """
                SELECT row_hash('a  '), row_hash('a'), row_hash('a'),
                  row_hash(CAST(unhex('efbfbd') AS STRING)), row_hash(unhex('ff'))"""));
  }

  @Test
  void dispatchNamesTheActionForEachPairOfHashes() throws Exception {
    for (String type : List.of("BIGINT", "STRING")) {
      String query =
          """
          SELECT id, action
          FROM VALUES (1, 7, NULL), (2, NULL, 7), (3, 7, 8), (4, 7, 7), (5, NULL, NULL) t (id, n, o)
          LATERAL VIEW dispatch(CAST(n AS %s), CAST(o AS %<s)) d""";
      assertThat(spark.run(query.formatted(type)))
          .containsExactlyInAnyOrder("1|insert", "2|delete", "3|update", "4|unchanged");
    }
    assertThat(one("SELECT dispatch(1L, NULL)")).isEqualTo("insert");
    assertThatThrownBy(() -> spark.run("SELECT dispatch(1, 'a')"))
        .hasMessageContaining("the same kind");
  }

  private List<GoldenVector> vectors() throws IOException {
    return GoldenVector.all().stream()
        .filter(v -> sparkHas(v) && (zone.equals("UTC") || !v.sql().equals(SKIPPED_IN_NEW_YORK)))
        .toList();
  }

  /** Spark has no nanoseconds and no unions, and its one kind of instant maps to TIMESTAMP. */
  private static boolean sparkHas(GoldenVector vector) {
    return !vector.sql().matches("TIMESTAMP.*\\.\\d{7,}'|.*LOCAL TIME ZONE.*|create_union.*");
  }

  private static boolean isInterval(GoldenVector vector) {
    return vector.sql().startsWith("INTERVAL");
  }

  private static void assertHashes(
      List<GoldenVector> vectors, IntFunction<String> arguments, String from) throws IOException {
    String calls =
        list(vectors.size(), i -> "row_hash(%s), row_hash128(%<s)".formatted(arguments.apply(i)));
    String[] found = one("SELECT " + calls + from).split("\\|", -1);
    assertThat(found).hasSize(2 * vectors.size());
    SoftAssertions softly = new SoftAssertions();
    for (int i = 0; i < vectors.size(); i++) {
      GoldenVector vector = vectors.get(i);
      softly.assertThat(found[2 * i]).as(vector.sql()).isEqualTo(vector.hash64());
      softly.assertThat(found[2 * i + 1]).as(vector.sql()).isEqualTo(vector.hash128());
    }
    softly.assertAll();
  }

  private static String list(int size, IntFunction<String> item) {
    return IntStream.range(0, size).mapToObj(item).collect(joining(", "));
  }

  private static String one(String query) throws IOException {
    List<String> rows = spark.run(query);
    assertThat(rows).hasSize(1);
    return rows.get(0);
  }

  private static String hashOf(LocalDate date) {
    return hash(row -> row.putDate(Math.toIntExact(date.toEpochDay())));
  }

  private static String hashOf(LocalDateTime time) {
    return hash(
        row -> row.putTimestamp(time.toEpochSecond(ZoneOffset.UTC), time.get(NANO_OF_SECOND)));
  }

  private static String hash(Consumer<RowEncoder> values) {
    RowEncoder row = new RowEncoder();
    row.startRow();
    values.accept(row);
    return Long.toString(row.hash64());
  }
}
