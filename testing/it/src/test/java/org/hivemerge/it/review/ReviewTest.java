package org.hivemerge.it.review;

import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.hivemerge.hive.client.HqlScript;
import org.hivemerge.it.RerunTest;
import org.hivemerge.it.Servers;

/** Runs diff.hql and changes.hql, which print two results. */
abstract class ReviewTest extends RerunTest {
  record Shown(List<String> counts, List<String> rows) {}

  Shown show(String script, String... overrides) throws Exception {
    if (!isInHive()) {
      Map<String, String> given = optionsWith(overrides);
      Map<String, String> counting = new HashMap<>(given);
      counting.put("limit", "0");
      List<String> rows = engine.run(script, given).rows();
      return "false".equals(given.get("show_keys"))
          ? new Shown(rows, List.of())
          : new Shown(engine.run(script, counting).rows(), rows);
    }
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
