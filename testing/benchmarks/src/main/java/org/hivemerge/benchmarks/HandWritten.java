package org.hivemerge.benchmarks;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import org.hivemerge.benchmarks.rig.Bench;
import org.hivemerge.benchmarks.rig.Contender;
import org.hivemerge.benchmarks.rig.Workload;
import org.hivemerge.benchmarks.tables.Columns;

/** The two baselines, as people write them. Neither has any checks. */
record HandWritten(Workload workload, String source, int scd) {
  private static final List<String> RECIPE_TABLES = List.of("trf", "ins", "upd");

  /** The recipe's upsert version, which is the faster of its two. */
  Contender recipe() throws IOException, SQLException {
    String statements =
        """
        INSERT INTO trf SELECT *, hash(*), CAST(NULL AS DATE) FROM $source;
        INSERT INTO upd SELECT trf.* FROM trf
          JOIN $target t ON t.end_date IS NULL AND trf.id = t.id WHERE trf.`hash` <> t.`hash`;
        INSERT INTO ins SELECT * FROM trf WHERE trf.id NOT IN (SELECT id FROM $target);
        %s WHERE end_date IS NULL AND id IN (SELECT id FROM upd);
        INSERT INTO $target SELECT * FROM ins UNION ALL SELECT * FROM upd"""
            .formatted(
                scd == 1 ? "DELETE FROM $target" : "UPDATE $target SET end_date = current_date()");
    StringBuilder script = new StringBuilder();
    for (String table : RECIPE_TABLES) {
      script.append(
          "CREATE TEMPORARY TABLE %s (%s) STORED AS ORC;"
              .formatted(table, workload.handWrittenColumns()));
    }
    script.append(statements);
    RECIPE_TABLES.forEach(table -> script.append(";DROP TABLE ").append(table));
    return contender("recipe", script.toString());
  }

  /**
   * In type 2, a changed row comes twice: to close its old version, and without a key to add its
   * new one.
   */
  Contender oneMerge() throws IOException, SQLException {
    Columns columns = workload.columns();
    String hashed = "SELECT *, hash(*) AS `hash` FROM $source";
    String type2Rows =
        """
        SELECT id AS join_key, h.* FROM (%1$s) h
        UNION ALL
        SELECT CAST(NULL AS %2$s) AS join_key, h.* FROM (%1$s) h
          JOIN $target o ON o.id = h.id AND o.end_date IS NULL WHERE o.`hash` <> h.`hash`"""
            .formatted(hashed, columns.shape().type(0));
    return contender(
        "one MERGE",
        """
        MERGE INTO $target t USING (%s) s ON t.id = s.%s AND t.end_date IS NULL
        WHEN MATCHED AND t.`hash` <> s.`hash` THEN UPDATE SET %s
        WHEN NOT MATCHED THEN INSERT VALUES (s.id, %s, s.`hash`, NULL)"""
            .formatted(
                scd == 1 ? hashed : type2Rows,
                scd == 1 ? "id" : "join_key",
                scd == 1
                    ? columns.each("@ = s.@") + ", `hash` = s.`hash`"
                    : "end_date = current_date()",
                columns.each("s.@")));
  }

  private Contender contender(String name, String script) throws IOException, SQLException {
    String target = workload.handWrittenTarget();
    String[] statements =
        script.replace("$target", target).replace("$source", source).split(";", -1);
    Bench.Work work =
        () -> {
          for (String statement : statements) {
            workload.bench().run(statement.strip());
          }
        };
    return Contender.of(
        workload.bench(), name, target, work, workload.digest(target, "end_date IS NULL"));
  }
}
