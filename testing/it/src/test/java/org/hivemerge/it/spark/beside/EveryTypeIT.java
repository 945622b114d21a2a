package org.hivemerge.it.spark.beside;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.hivemerge.it.spark.rig.BothEnginesTest;
import org.hivemerge.sandbox.spark.SparkRelease;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Each type as a key, a bucket column, a partition column and in predicates, through the statements
 * and jobs of all three engines. A table has a column k and a partition column p of each of a few
 * types. A row's number says which of each type's two values it has.
 */
class EveryTypeIT extends BothEnginesTest {
  /** A type with the texts of two values. */
  record Type(String name, String even, String odd) {
    String text(int n) {
      return "'" + (n % 2 == 0 ? even : odd) + "'";
    }

    String literal(Runner runner, int n) {
      if (name.matches("STRING|.*CHAR.*")) {
        return text(n);
      }
      if (name.equals("BOOLEAN")) {
        return text(n).replace("'", "");
      }
      boolean lacksZone = runner != Runner.HIVE && name.equals("TIMESTAMP");
      return "CAST(%s AS %s)".formatted(text(n), lacksZone ? "TIMESTAMP_NTZ" : name);
    }

    @Override
    public String toString() {
      return name;
    }
  }

  private record Column(String name, Type type) {}

  /** The numbers and notes of the rows that the table should have. */
  private final Map<Integer, String> model = new TreeMap<>();

  private final List<Column> keys = new ArrayList<>();
  private final List<Column> partitions = new ArrayList<>();
  private final List<Column> all = new ArrayList<>();

  static Stream<List<Type>> types() {
    return Stream.of(
        List.of(
            new Type("BOOLEAN", "true", "false"),
            new Type("TINYINT", "-128", "7"),
            new Type("SMALLINT", "-300", "0"),
            new Type("INT", "-70000", "20"),
            new Type("BIGINT", "9007199254740993", "-1")),
        List.of(
            new Type("FLOAT", "1.1", "1.0E10"),
            new Type("DOUBLE", "-0.0001", "20"),
            new Type("DATE", "1969-12-31", "2026-03-08"),
            new Type("TIMESTAMP", "2026-03-08 02:30:00", "2026-01-01 01:02:03.45")),
        List.of(
            new Type("DECIMAL(4,2)", "7.50", "20"),
            new Type("DECIMAL(38,10)", "0.00000001", "123456789012345678.0123456789")),
        List.of(
            new Type("CHAR(6)", "N", "closed"),
            new Type("STRING", "a/b=c%d", "Zoe 7"),
            new Type("VARCHAR(8)", "a b", "007"),
            new Type("BINARY", "ab", "c")));
  }

  @ParameterizedTest
  @MethodSource("types")
  void statements(List<Type> types) throws Exception {
    create(types, "");
    List<Runner> runners = List.of(Runner.values());
    for (Runner runner : runners) {
      int n = 10 * runners.indexOf(runner);
      // With VALUES, Hive 3 would name a CHAR partition otherwise than in its other statements.
      fillSource("new", n, n + 1, n + 2, n + 3);
      run(runner, "INSERT INTO tgt SELECT * FROM src");
      IntStream.range(n, n + 4).forEach(added -> model.put(added, "new"));
    }
    check("the inserts");

    for (Runner runner : runners) {
      int turn = runners.indexOf(runner);
      String note = runner.name();
      run(
          runner,
          "UPDATE tgt SET note = '%s' WHERE %s AND %s"
              .formatted(
                  note, compare(runner, "%s = %s", turn), compare(runner, "%s <> %s", turn + 1)));
      model.replaceAll((n, old) -> n % 2 == turn % 2 ? note : old);
      // Rows that the next engine wrote.
      int gone = 10 * ((turn + 1) % 3) + 3;
      run(
          runner,
          "DELETE FROM tgt WHERE n = %d AND %s"
              .formatted(gone, compare(runner, "%s IN (%s) AND %1$s >= %2$s", gone)));
      model.remove(gone);
      fillSource("merged", gone - 1, 40 + turn);
      run(
          runner,
          "MERGE INTO tgt t USING src s ON t.n = s.n AND %s WHEN MATCHED THEN UPDATE SET note = s.note WHEN NOT MATCHED THEN INSERT %s"
              .formatted(
                  compare(runner, "t.%s = s.%1$s", 0),
                  runner == Runner.HIVE
                      ? "VALUES (s.n, s.note, " + each(all, column -> "s." + column.name) + ")"
                      : "*"));
      model.putAll(Map.of(gone - 1, "merged", 40 + turn, "merged"));
      check("the changes of " + runner);
    }

    spark3.run("SET spark.sql.sources.partitionOverwriteMode=dynamic");
    spark3.run("INSERT OVERWRITE tgt " + rows(Runner.SPARK3, "over", 50));
    spark4.run(
        "INSERT OVERWRITE tgt %s SELECT 51, 'over', %s"
            .formatted(partition(1), each(keys, column -> column.type.literal(Runner.SPARK4, 1))));
    model.clear();
    model.putAll(Map.of(50, "over", 51, "over"));
    check("the overwrites");
    spark3.run("TRUNCATE TABLE tgt " + partition(0));
    model.remove(50);
    check("the truncation");
    assertThat(sql("SHOW PARTITIONS tgt")).hasSize(2);
  }

  @ParameterizedTest
  @MethodSource("types")
  void jobs(List<Type> types) throws Exception {
    create(types, HISTORY);
    options.put("key", "n, " + each(keys, Column::name));
    int day = 0;
    for (Runner runner : List.of(Runner.SPARK3, Runner.HIVE, Runner.SPARK4)) {
      day++;
      fillSource("day " + day, 0, 1, 2, 3);
      assertThat(job(runner, "merge", "as_of=2026-01-0" + day))
          .as("%s", runner)
          .isEqualTo(day == 1 ? "4|0|4|0|0|0|0|0" : "4|0|0|4|0|0|0|0");
    }
    IntStream.range(0, 4).forEach(n -> model.put(n, "day 3"));
    check("the merges", "valid_to IS NULL");

    run("rollback.hql", "since=2026-01-03");
    run("rehash.hql", "ignore=note");
    fillSource("", 0);
    job(Runner.HIVE, "erase");
    fillSource("", 1);
    job(Runner.SPARK3, "erase");

    model.clear();
    model.putAll(Map.of(2, "day 2", 3, "day 2"));
    check("all jobs", "valid_to IS NULL");
    model.putAll(Map.of(2, "day 1", 3, "day 1"));
    check("all jobs", "valid_to IS NOT NULL");
    run("rehash.hql");
    assertThat(faultsInTarget()).isEmpty();
  }

  /** Spark refuses a BINARY partition, and buckets by a TIMESTAMP or a BINARY. */
  private void create(List<Type> types, String history) throws SQLException {
    types.forEach(type -> keys.add(new Column("k" + keys.size(), type)));
    types.stream()
        .filter(type -> !type.name.equals("BINARY"))
        .forEach(type -> partitions.add(new Column("p" + partitions.size(), type)));
    all.addAll(keys);
    all.addAll(partitions);
    List<Column> bucketed =
        keys.stream().filter(key -> !key.type.name.matches("TIMESTAMP|BINARY")).toList();
    Function<Column, String> declared = column -> column.name + " " + column.type;
    String table =
        "CREATE TABLE %s (n INT, note STRING, "
            + each(keys, declared)
            + "%s) PARTITIONED BY ("
            + each(partitions, declared)
            + ") %s"
            + ACID;
    sql(
        table.formatted(
            "tgt", history, "CLUSTERED BY (" + each(bucketed, Column::name) + ") INTO 3 BUCKETS"));
    sql(table.formatted("src", "", ""));
  }

  private void fillSource(String note, int... numbers) throws SQLException {
    spark4.run("INSERT OVERWRITE src " + rows(Runner.SPARK4, note, numbers));
  }

  private String rows(Runner runner, String note, int... numbers) {
    return IntStream.of(numbers)
        .mapToObj(
            n ->
                "(%d, '%s', %s)"
                    .formatted(n, note, each(all, column -> column.type.literal(runner, n))))
        .collect(Collectors.joining(", ", "VALUES ", ""));
  }

  private String partition(int n) {
    return "PARTITION ("
        + each(partitions, column -> column.name + " = " + column.type.text(n))
        + ")";
  }

  /**
   * Takes a condition on a column and the value that it has in this row. Hive 3 fails on BINARY
   * constants.
   */
  private String compare(Runner runner, String condition, int n) {
    return all.stream()
        .filter(column -> !(IS_HIVE3 && runner == Runner.HIVE && column.type.name.equals("BINARY")))
        .map(column -> condition.formatted(column.name, column.type.literal(runner, n)))
        .collect(Collectors.joining(" AND "));
  }

  private static String each(List<Column> columns, Function<Column, String> text) {
    return columns.stream().map(text).collect(Collectors.joining(", "));
  }

  /** Hive's own statements misread a DECIMAL or CHAR partition. The jobs see to that themselves. */
  private List<String> run(Runner runner, String statement) throws SQLException {
    if (runner != Runner.HIVE) {
      return sql(spark(SparkRelease.valueOf(runner.name())), statement);
    }
    String type = keys.get(0).type.name;
    sql("SET hive.vectorized.execution.enabled=" + !type.startsWith("DECIMAL"));
    sql("SET hive.optimize.ppd=" + !(IS_HIVE3 && type.startsWith("CHAR")));
    List<String> rows = sql(statement);
    sql("SET hive.vectorized.execution.enabled=true");
    sql("SET hive.optimize.ppd=true");
    return rows;
  }

  private String job(Runner runner, String action, String... overrides) throws Exception {
    if (runner == Runner.HIVE) {
      return run(action + ".hql", overrides).get(0);
    }
    String[] given =
        Stream.concat(Stream.of(overrides), Stream.of("action=" + action)).toArray(String[]::new);
    return mergeQuery(spark(SparkRelease.valueOf(runner.name())), "SELECT * FROM src", given)
        .get(0);
  }

  private void check(String after) throws SQLException {
    check(after, "true");
  }

  /** Each engine finds each row by the values that it should have, and finds no other row. */
  private void check(String after, String condition) throws SQLException {
    List<String> expected =
        model.entrySet().stream().map(row -> row.getKey() + "|" + row.getValue()).toList();
    for (Runner runner : Runner.values()) {
      String query = "SELECT n, note FROM tgt WHERE " + condition;
      List<String> byValue = new ArrayList<>();
      for (int n = 0; n < 2; n++) {
        byValue.addAll(
            run(runner, query + " AND n % 2 = " + n + " AND " + compare(runner, "%s = %s", n)));
      }
      assertThat(run(runner, query))
          .as("%s after %s", runner, after)
          .containsExactlyInAnyOrderElementsOf(expected);
      assertThat(byValue)
          .as("%s by value after %s", runner, after)
          .containsExactlyInAnyOrderElementsOf(expected);
    }
  }
}
