package org.hivemerge.hive.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;

/** Says whether the server's settings suit a merge into one table, and what lies around it. */
final class ServerCheck {
  private static final String BLOCKS = "blocks";
  private static final String RISKS = "risks";
  private static final String SLOWS = "slows";

  /** Locked at another value, these cost only time. */
  private static final Pattern TUNING =
      Pattern.compile("(hive\\.(tez|stats|merge|locks)|orc)\\..*");

  private final List<String> rows = new ArrayList<>();

  ServerCheck(
      HiveServer server, HiveSettings settings, TableSchema table, List<TableName> leftOver) {
    String manager = String.valueOf(server.setting("hive.txn.manager"));
    if (!manager.endsWith("DbTxnManager")) {
      add(BLOCKS, "hive.txn.manager", "is " + manager + ", but ACID tables need DbTxnManager");
    }
    if (table.kind() != TableSchema.Kind.FULL_ACID) {
      add(BLOCKS, "transactional", table + " is not a full ACID table");
    }
    boolean partitioned = !table.partitionColumns().isEmpty();
    boolean strict =
        "strict".equalsIgnoreCase(server.setting("hive.mapred.mode"))
            || Boolean.parseBoolean(server.setting("hive.strict.checks.no.partition.filter"));
    if (partitioned && strict) {
      add(
          BLOCKS,
          "hive.strict.checks.no.partition.filter",
          "is in force, but keys are matched across all partitions");
    }
    if (HiveSettings.disablesGuards(server)) {
      add(
          BLOCKS,
          HiveSettings.SWALLOWS_ERRORS,
          "is locked at true, so a merge could not stop when another writer changes the same rows");
    }
    if (!"tez".equals(server.setting("hive.execution.engine"))) {
      add(RISKS, "hive.execution.engine", "is not tez, the only engine that is tested");
    }
    Map<String, String> wanted = new TreeMap<>(settings.forTarget());
    wanted.putAll(settings.forCasts());
    wanted.forEach(
        (name, value) -> {
          String actual = server.setting(name);
          if (actual != null && !actual.equalsIgnoreCase(value) && server.isLocked(name)) {
            boolean costsOnlyTime =
                TUNING.matcher(name).matches()
                    || name.equals(HiveSettings.FILTER_CACHE)
                    || name.equals(HiveSettings.SWALLOWS_ERRORS);
            add(
                costsOnlyTime ? SLOWS : RISKS,
                name,
                "is locked at " + actual + ", and a merge wants " + value);
          }
        });
    if (rows.isEmpty()) {
      add("suits", "all", "the server's settings suit a merge");
    }
    leftOver.forEach(
        side ->
            add(
                CheckPlan.LEFT_OVER,
                side.toString(),
                "can hold the values of a table that is gone, so drop it"));
  }

  String report() {
    return Sql.lines(
        "SELECT stack(" + rows.size() + ",",
        Sql.indent(String.join(",\n", rows)) + ") AS (verdict, setting, reason)",
        "WHERE " + Phase.REPORT.call());
  }

  private void add(String verdict, String setting, String reason) {
    rows.add(Sql.text(verdict) + ", " + Sql.text(setting) + ", " + Sql.text(reason));
  }
}
