package org.hivemerge.it.values;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.assertj.core.api.SoftAssertions;
import org.hivemerge.it.HiveTest;
import org.hivemerge.it.Servers;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The golden vectors, on a server whose own zone is not UTC. */
@Tag("core")
class RowHashIT extends HiveTest {
  private static final String HASH_OF_NULL = "3244421341483603138";

  private record Vector(String sql, String values, String hash64, String hash128) {
    boolean isOneValueOf(String kinds) {
      return values.matches("\\[\\{\"(" + kinds + ")\":.*") && !sql.matches("[^(]*,.*|.*\\), \\d");
    }
  }

  @Test
  void literalsGiveTheVectorsInAnyZone() throws Exception {
    for (String zone : List.of("LOCAL", "UTC", "Asia/Kathmandu")) {
      sql("SET hive.local.time.zone=" + zone);
      List<Vector> vectors = vectors();
      assertHashes(vectors, select("row_hash", vectors, Vector::sql, ""), Vector::hash64);
      assertHashes(vectors, select("row_hash128", vectors, Vector::sql, ""), Vector::hash128);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"ORC", "PARQUET", "TEXTFILE"})
  void storedValuesGiveTheVectorsVectorizedOrNot(String format) throws Exception {
    List<Vector> vectors =
        vectors().stream()
            .filter(
                v -> v.isOneValueOf("boolean|number|double|float|text|char|binary|date|timestamp"))
            // Hive's Parquet writer itself moves a time that the server's zone skips.
            .filter(v -> !(format.equals("PARQUET") && v.sql().contains("2026-03-08 02:30")))
            .toList();
    Function<Vector, String> column = store(vectors, format);
    // A second row, so that no column vector is marked as repeating one value.
    sql("INSERT INTO stored (n) VALUES (2)");
    sql("SET hive.fetch.task.conversion=none");
    sql("SET hive.vectorized.execution.enabled=true");
    assertThat(sql("EXPLAIN SELECT row_hash(*) FROM stored"))
        .anyMatch(line -> line.contains("Map 1 vectorized"));

    for (String vectorized : List.of("true", "false")) {
      sql("SET hive.vectorized.execution.enabled=" + vectorized);
      List<List<String>> rows = selectAll("row_hash", vectors, column, " FROM stored");
      assertThat(
              selectAll(
                  "merge_vectorized",
                  vectors,
                  column.andThen("row_hash(%s)"::formatted),
                  " FROM stored"))
          .containsExactlyInAnyOrderElementsOf(rows);
      assertThat(rows).hasSize(2);
      int nulls = rows.get(0).get(0).equals(HASH_OF_NULL) ? 0 : 1;
      assertThat(rows.get(nulls)).containsOnly(HASH_OF_NULL);
      assertHashes(vectors, rows.get(1 - nulls), Vector::hash64);
    }
  }

  @Test
  void storedNestedValuesGiveTheVectors() throws Exception {
    List<Vector> vectors =
        vectors().stream()
            .filter(v -> v.isOneValueOf("array|map|struct|union"))
            // Hive 3 cannot compile the write of a constant map that holds a NULL.
            .filter(v -> !v.sql().matches("map\\(.*NULL.*"))
            .toList();
    Function<Vector, String> column = store(vectors, "ORC");

    for (String fetchConversion : List.of("more", "none")) {
      sql("SET hive.fetch.task.conversion=" + fetchConversion);
      assertHashes(vectors, select("row_hash", vectors, column, " FROM stored"), Vector::hash64);
    }
  }

  @Test
  void hashesFromVectorsEqualThoseOfSingleRows() throws Exception {
    // More rows than a vector holds, with NULLs, repeated values, and times before 1970.
    sql(
        """
        CREATE TABLE stored STORED AS ORC AS SELECT n, 'same' AS repeated, n % 2 = 0 AS even,
          IF(n % 3 = 0, NULL, CAST(n - 900 AS BIGINT)) AS sparse, CAST(n / 7 AS FLOAT) AS seventh,
          CAST((n - 900) / 8 AS DECIMAL(12,3)) AS small, CAST(n / 8 AS DECIMAL(30,3)) AS wide,
          CAST(concat(IF(n % 5 = 0, 'é', 'e'), n) AS VARCHAR(4)) AS cut, CAST(n AS CHAR(6)) AS padded,
          CAST(concat('1969-12-31 23:5', n % 10, ':07.', n) AS TIMESTAMP) AS early,
          date_add(DATE '1969-01-01', n) AS day
        FROM (SELECT posexplode(split(space(2499), ' ')) AS (n, blank)) numbers""");
    sql("SET hive.fetch.task.conversion=none");
    String query =
        """
        SELECT n, merge_vectorized(row_hash(*)), merge_vectorized(row_hash(sparse + 1, length(cut) * 2L)),
          merge_vectorized(row_hash(n, 'constant')), merge_vectorized(sparse),
          IF(even, merge_vectorized(row_hash(cut, small)), sparse)
        FROM stored WHERE n % 7 <> 1""";

    sql("SET hive.explain.user=false");
    assertThat(sql("EXPLAIN VECTORIZATION EXPRESSION " + query))
        .anyMatch(line -> line.contains("straight from the vectors"));
    List<String> fromVectors = sql(query);
    sql("SET hive.vectorized.execution.enabled=false");
    assertThat(fromVectors).hasSize(2143).isEqualTo(sql(query.replace("merge_vectorized", "")));
  }

  @Test
  void aStarStandsForAllColumns() throws Exception {
    stage(ID_NAME + ", added DATE", "1|a");

    assertThat(sql("SELECT row_hash(*), row_hash128(*) FROM src"))
        .containsExactly("1634828803510323532|28d7bbed1b822ce8c9a6fa69f92d3c3f");
  }

  /** Stores each vector's value in a column of its own, and returns the way to its name. */
  private Function<Vector, String> store(List<Vector> vectors, String format) throws Exception {
    Function<Vector, String> column = vector -> "c" + vectors.indexOf(vector);
    sql("SET hive.stats.column.autogather=false");
    sql(
        "CREATE TABLE stored STORED AS %s AS SELECT 1 AS n, %s"
            .formatted(
                format,
                vectors.stream()
                    .map(v -> v.sql() + " AS " + column.apply(v))
                    .collect(joining(", "))));
    return column;
  }

  private List<String> select(
      String function, List<Vector> vectors, Function<Vector, String> arguments, String from)
      throws Exception {
    return selectAll(function, vectors, arguments, from).get(0);
  }

  private List<List<String>> selectAll(
      String function, List<Vector> vectors, Function<Vector, String> arguments, String from)
      throws Exception {
    return session.run(
        vectors.stream()
            .map(vector -> function + "(" + arguments.apply(vector) + ")")
            .collect(joining(", ", "SELECT ", from)));
  }

  private static void assertHashes(
      List<Vector> vectors, List<String> found, Function<Vector, String> expected) {
    assertThat(found).hasSameSizeAs(vectors).isNotEmpty();
    SoftAssertions softly = new SoftAssertions();
    IntStream.range(0, found.size())
        .forEach(
            i ->
                softly
                    .assertThat(found.get(i))
                    .as("%s", vectors.get(i).sql())
                    .isEqualTo(expected.apply(vectors.get(i))));
    softly.assertAll();
  }

  private static List<Vector> vectors() throws IOException {
    List<String> lines = Files.readAllLines(Servers.HOME.resolve("test-data/row-hash/vectors.tsv"));
    List<Vector> vectors = new ArrayList<>();
    for (String line : lines.subList(1, lines.size())) {
      String[] fields = line.split("\t", -1);
      vectors.add(new Vector(fields[0], fields[1], fields[2], fields[3]));
    }
    return vectors;
  }
}
