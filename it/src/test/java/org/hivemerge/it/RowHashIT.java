package org.hivemerge.it;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The golden vectors, on a server whose own zone is not UTC. */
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
