package org.hivemerge.it.spark.pairs;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A writing statement, as each engine spells it and as a model of the table sees it. */
enum Writer {
  INSERT("INSERT INTO tgt VALUES (5, 'i', 1)"),
  OVERWRITE("INSERT OVERWRITE TABLE tgt VALUES (1, 'o', 1), (4, 'o', 4)"),
  REWRITE("INSERT OVERWRITE TABLE tgt SELECT id, concat(name, 'r'), p FROM tgt"),
  UPDATE("UPDATE tgt SET name = concat(name, 'u')"),
  DELETE("DELETE FROM tgt WHERE id IN (1, 4)"),
  TRUNCATE("TRUNCATE TABLE tgt"),
  UPSERT(
      "MERGE INTO tgt t USING changes s ON t.id = s.id WHEN MATCHED AND s.id = 1 THEN UPDATE SET name = 'm'"
          + " WHEN NOT MATCHED THEN INSERT VALUES (s.id, 'm', s.p)"),
  INSERT_MISSING(
      "MERGE INTO tgt t USING changes s ON t.id = s.id WHEN NOT MATCHED THEN INSERT VALUES (s.id, 'n', s.p)"),
  /** merge.hql or the format. The text is how Hive's write starts. */
  JOB("MERGE");

  static final String FIRST_ROWS = "(1, 'a', 1), (2, 'b', 2)";

  /** The merges' source changes one key, leaves one, and has a new one for a new partition. */
  static final String CHANGES = "(1, 'j', 1), (2, 'b', 2), (4, 'j', 4)";

  final String sql;

  Writer(String sql) {
    this.sql = sql;
  }

  /** The rows after these writers have run one after the other. */
  static List<String> rowsAfter(List<Writer> order, boolean isPartitioned) {
    Map<Integer, List<String>> names = new TreeMap<>(Map.of(1, List.of("a"), 2, List.of("b")));
    order.forEach(writer -> writer.change(names, isPartitioned));
    List<String> rows = new ArrayList<>();
    names.forEach((id, own) -> own.forEach(name -> rows.add(id + "|" + name)));
    return rows;
  }

  private void change(Map<Integer, List<String>> names, boolean isPartitioned) {
    switch (this) {
      case INSERT -> names.put(5, Collections.nCopies(names.containsKey(5) ? 2 : 1, "i"));
      case OVERWRITE -> {
        names.keySet().removeIf(id -> id != 2 || !isPartitioned);
        names.putAll(Map.of(1, List.of("o"), 4, List.of("o")));
      }
      case REWRITE, UPDATE ->
          names.replaceAll(
              (id, own) -> own.stream().map(name -> name + (this == UPDATE ? "u" : "r")).toList());
      case DELETE -> names.keySet().removeAll(List.of(1, 4));
      case TRUNCATE -> names.clear();
      case UPSERT -> {
        names.put(1, List.of("m"));
        List.of(2, 4).forEach(id -> names.putIfAbsent(id, List.of("m")));
      }
      case INSERT_MISSING -> List.of(1, 2, 4).forEach(id -> names.putIfAbsent(id, List.of("n")));
      case JOB -> names.putAll(Map.of(1, List.of("j"), 2, List.of("b"), 4, List.of("j")));
    }
  }
}
