package org.hivemerge.it.spark;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.hivemerge.it.spark.rig.SparkTest;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Three engines take turns with random statements, and each must read the model's rows. */
class RandomStatementsIT extends SparkTest {
  private static final int KEYS = 24;
  private static final int ROUNDS = 5;

  private record Row(int id, int n, int p) {
    String values() {
      return "(" + id + ", " + n + ", " + p + ")";
    }
  }

  private final Map<Integer, Row> model = new TreeMap<>();
  private Random random;
  private boolean isPartitioned;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "id INT, n INT, p INT)",
        "id INT, n INT) PARTITIONED BY (p INT)",
        "id INT, n INT, p INT) CLUSTERED BY (id) INTO 3 BUCKETS",
        "id INT, n INT) PARTITIONED BY (p INT) CLUSTERED BY (id) INTO 2 BUCKETS"
      })
  void everyEngineReadsTheModel(String layout) throws Exception {
    random = new Random(Long.getLong("seed", 1) + layout.hashCode());
    isPartitioned = layout.contains("PARTITIONED");
    sql("CREATE TABLE tgt (" + layout + ACID);
    spark3.run("SET spark.sql.adaptive.enabled=false");
    spark4.run("INSERT INTO tgt VALUES " + insert());

    List<String> history = new ArrayList<>();
    for (int round = 0; round < ROUNDS; round++) {
      for (int engine = 0; engine < 3; engine++) {
        String statement = next(engine == 2);
        history.add(engine + ": " + statement);
        var unused =
            engine == 2 ? session.run(statement) : (engine == 0 ? spark3 : spark4).run(statement);
        assertModel(history);
      }
      if (round % 2 == 1) {
        history.add(round == 1 ? "minor" : "major");
        compact("tgt", history.get(history.size() - 1));
        assertModel(history);
      }
    }
  }

  private void assertModel(List<String> history) throws SQLException {
    try {
      assertAllRead(
          "SELECT id, n, p FROM tgt",
          model.values().stream().map(row -> row.id() + "|" + row.n() + "|" + row.p()).toList());
    } catch (AssertionError e) {
      throw new AssertionError(String.join("\n", history), e);
    }
  }

  /** Applies a statement to the model, and returns it. Hive moves no row to another partition. */
  private String next(boolean inHive) {
    int divisor = 2 + random.nextInt(3);
    int rest = random.nextInt(divisor);
    String where = " WHERE id % " + divisor + " = " + rest;
    return switch (model.size() < 4 ? 0 : random.nextInt(9)) {
      case 0, 1 -> "INSERT INTO tgt VALUES " + insert();
      case 2 -> {
        model.keySet().removeIf(id -> id % divisor == rest);
        yield "DELETE FROM tgt" + where;
      }
      case 3, 4 -> {
        model.replaceAll(
            (id, row) ->
                id % divisor == rest
                    ? new Row(id, row.n() + 1, inHive ? row.p() : 1 - row.p())
                    : row);
        yield "UPDATE tgt SET n = n + 1" + (inHive ? "" : ", p = 1 - p") + where;
      }
      case 5 -> overwrite();
      default -> merge(inHive);
    };
  }

  private String insert() {
    List<Row> rows =
        new ArrayList<>(rows().stream().filter(row -> !model.containsKey(row.id())).toList());
    rows.add(new Row(KEYS + random.nextInt(1_000_000), 0, 0));
    rows.forEach(row -> model.put(row.id(), row));
    return rows.stream().map(Row::values).collect(Collectors.joining(", "));
  }

  private String overwrite() {
    model.values().removeIf(row -> !isPartitioned || row.p() == 0);
    int id = KEYS + random.nextInt(1_000_000);
    model.put(id, new Row(id, 5, 0));
    return "INSERT OVERWRITE TABLE tgt "
        + (isPartitioned
            ? "PARTITION (p = 0) VALUES (" + id + ", 5)"
            : "VALUES (" + id + ", 5, 0)");
  }

  private String merge(boolean inHive) {
    List<Row> source = rows();
    if (!inHive) {
      model
          .values()
          .removeIf(row -> row.n() == 3 && source.stream().noneMatch(s -> s.id() == row.id()));
    }
    for (Row row : source) {
      model.merge(
          row.id(),
          row,
          (old, given) ->
              given.n() == 0 ? null : new Row(old.id(), given.n(), inHive ? old.p() : given.p()));
    }
    return "MERGE INTO tgt t USING (SELECT stack(%d, %s) AS (id, n, p)) s ON t.id = s.id"
            .formatted(
                source.size(),
                source.stream()
                    .map(row -> row.values().replaceAll("[()]", ""))
                    .collect(Collectors.joining(", ")))
        + " WHEN MATCHED AND s.n = 0 THEN DELETE"
        + (" WHEN MATCHED THEN UPDATE SET n = s.n" + (inHive ? "" : ", p = s.p"))
        + (" WHEN NOT MATCHED THEN INSERT " + (inHive ? "VALUES (s.id, s.n, s.p)" : "*"))
        + (inHive ? "" : " WHEN NOT MATCHED BY SOURCE AND t.n = 3 THEN DELETE");
  }

  private List<Row> rows() {
    return random.ints(0, KEYS).distinct().limit(KEYS / 2).boxed().toList().stream()
        .map(id -> new Row(id, random.nextInt(4), random.nextInt(2)))
        .toList();
  }
}
