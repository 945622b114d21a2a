package org.hivemerge.benchmarks;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.hivemerge.embedded.HiveSession;

/** A way to load the table stg as type 2, into a target of its own shape. */
enum Contender {
  /** The hand-written upsert, which has no checks. */
  RECIPE("recipe_target", "`hash` INT, end_date DATE", "hash(*), CAST(NULL AS DATE)", "end_date") {
    @Override
    void load(HiveSession session, Path home, Workload workload) throws SQLException {
      List<String> work = List.of("trf", "ins", "upd");
      for (String name : work) {
        session.run(
            "CREATE TEMPORARY TABLE " + name + " (" + columns(workload) + ") STORED AS ORC");
      }
      session.runAll(
          List.of(
              "INSERT INTO trf SELECT *, hash(*), CAST(NULL AS DATE) FROM stg",
              """
              INSERT INTO upd SELECT trf.* FROM trf
              JOIN recipe_target t ON t.end_date IS NULL AND trf.id = t.id
              WHERE trf.`hash` <> t.`hash`""",
              "INSERT INTO ins SELECT * FROM trf WHERE trf.id NOT IN (SELECT id FROM recipe_target)",
              """
              UPDATE recipe_target SET end_date = current_date()
              WHERE end_date IS NULL AND id IN (SELECT id FROM upd)""",
              "INSERT INTO recipe_target SELECT * FROM ins UNION ALL SELECT * FROM upd"));
      for (String name : work) {
        session.run("DROP TABLE " + name);
      }
    }
  },

  /** The shipped script, with every check. */
  MERGE_HQL(
      "merge_target",
      "row_hash BIGINT, valid_from DATE, valid_to DATE",
      "row_hash(*), DATE '2000-01-01', CAST(NULL AS DATE)",
      "valid_to") {
    @Override
    void load(HiveSession session, Path home, Workload workload) throws IOException, SQLException {
      session.setVariables(
          "merge.", Map.of("target", target(), "source", "stg", "key", "id", "scd", "2"));
      session.runScript(home.resolve("scripts/merge.hql"));
    }
  };

  private final String target;
  private final String bookkeepingColumns;
  private final String bookkeepingValues;
  private final String endColumn;

  Contender(String target, String bookkeepingColumns, String bookkeepingValues, String endColumn) {
    this.target = target;
    this.bookkeepingColumns = bookkeepingColumns;
    this.bookkeepingValues = bookkeepingValues;
    this.endColumn = endColumn;
  }

  abstract void load(HiveSession session, Path home, Workload workload)
      throws IOException, SQLException;

  String target() {
    return target;
  }

  String columns(Workload workload) {
    return workload.columnDefinitions() + ", " + bookkeepingColumns;
  }

  /** Creates the target from the table initial. */
  void createTarget(HiveSession session, Workload workload) throws SQLException {
    session.run(
        "CREATE TABLE %s (%s) STORED AS ORC TBLPROPERTIES ('transactional'='true')"
            .formatted(target, columns(workload)));
    session.run("INSERT INTO %s SELECT *, %s FROM initial".formatted(target, bookkeepingValues));
  }

  /** The number of rows and a checksum of their values, the same for equal tables of any shape. */
  List<String> digest(HiveSession session, Workload workload) throws SQLException {
    return session
        .run(
            "SELECT count(*), sum(CAST(row_hash(%s IS NULL, %s) AS DECIMAL(19, 0))) FROM %s"
                .formatted(endColumn, workload.columnNames(), target))
        .get(0);
  }
}
