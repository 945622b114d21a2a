package org.hivemerge.it.review;

import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.hivemerge.it.RerunTest;
import org.hivemerge.it.Servers;
import org.hivemerge.sandbox.HqlScript;

/** Runs diff.hql and changes.hql, which print two results. */
abstract class ReviewTest extends RerunTest {
  record Shown(List<String> counts, List<String> rows) {}

  Shown show(String script, String... overrides) throws Exception {
    setOptions(overrides);
    Map<String, List<String>> results = new HashMap<>();
    for (String statement : HqlScript.statements(Servers.script(script))) {
      results.put(statement, sql(statement));
    }
    return new Shown(
        results.get("${hivevar:hive_merge.show_1}"), results.get("${hivevar:hive_merge.show}"));
  }

  /** Creates a table, and gives the test's merges its options. */
  void create(String table, Shape shape) throws SQLException {
    sql("CREATE TABLE " + table + " (" + shape.columns + ") " + shape.layout + ACID);
    options.putAll(shape.options());
  }
}
