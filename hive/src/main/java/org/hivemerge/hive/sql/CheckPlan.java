package org.hivemerge.hive.sql;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.hivemerge.core.columns.Target;
import org.hivemerge.core.jobs.Audit;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.Catalog;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.TableName;

/** Audits a table, whoever filled it, and the server's settings. It writes nothing. */
public final class CheckPlan {
  /** The verdict on a side table whose target is gone. */
  public static final String LEFT_OVER = "left_over";

  private static final int KEYS_SHOWN = 100;

  private final MergeOptions options;
  private final HiveServer server;
  private final Target roles;
  private final TargetSql target;
  private final HiveSettings settings;

  public CheckPlan(MergeOptions options, Catalog catalog, HiveServer server) {
    this.options = options;
    this.server = server;
    roles = Audit.target(options, catalog);
    target = new TargetSql(roles, catalog, server, new RunValues(false));
    settings = HiveSettings.ofMerge(roles, server);
  }

  /** Takes the side tables in its database that dropped tables have left. */
  public PhasePlan audit(List<TableName> leftOver) {
    // Hive 3 vectorizes the windows and their nested conditions wrongly.
    return new PhasePlan(
            "Checking " + roles.table(),
            Collections.singletonMap(Slot.AUDIT, faults()),
            settings.forCasts())
        .withReport(new ServerCheck(server, settings, roles.table(), leftOver).report());
  }

  private String faults() {
    List<String> labels = new ArrayList<>();
    conditions()
        .forEach(
            (fault, condition) ->
                labels.add("IF(" + condition + ", " + Sql.text(fault) + ", NULL)"));
    String found =
        Sql.lines(
            "SELECT DISTINCT fault, faulty_key",
            "FROM " + Sql.subquery(withNeighbours(), "neighboured"),
            "LATERAL VIEW explode(split(concat_ws(',',",
            Sql.indent(String.join(",\n", labels)) + "), ',')) faults AS fault");
    String counted =
        Sql.lines(
            "SELECT fault, faulty_key, count(*) OVER (PARTITION BY fault) AS keys_in_all,",
            "  row_number() OVER (PARTITION BY fault ORDER BY faulty_key) AS place",
            "FROM " + Sql.subquery(found, "found"),
            "WHERE fault <> ''");
    return Sql.lines(
        "SELECT fault, keys_in_all, "
            + (options.is(Option.SHOW_KEYS) ? "faulty_key" : "'' AS faulty_key"),
        "FROM " + Sql.subquery(counted, "counted"),
        "WHERE place <= " + (options.is(Option.SHOW_KEYS) ? KEYS_SHOWN : 1),
        "ORDER BY fault, faulty_key");
  }

  private Map<String, String> conditions() {
    Map<String, String> conditions = new LinkedHashMap<>();
    conditions.put("null_key", "null_key");
    conditions.put("two_open_rows", "open_rows > 1");
    conditions.put("stale_hash", "stale_hash");
    conditions.put("wrong_current", "wrong_current");
    if (roles.versionId() != null) {
      conditions.put("missing_id", "version_id IS NULL");
      conditions.put("duplicate_id", "version_id IS NOT NULL AND rows_of_id > 1");
    }
    if (storesStart()) {
      conditions.put("inverted_interval", "ends_at < starts_at");
      conditions.put("empty_interval", "ends_at = starts_at");
      conditions.put("missing_start", "starts_at IS NULL");
      conditions.put(
          "overlap",
          "holds AND last_hash IS NOT NULL AND (last_end IS NULL OR last_end > starts_at)");
      conditions.put(
          "needless_version", "holds AND last_hash = value_hash AND last_end = starts_at");
    } else if (options.mode().keepsHistory()) {
      conditions.put("empty_interval", "last_end = ends_at");
      conditions.put("needless_version", "last_hash = value_hash AND last_end IS NOT NULL");
    }
    return conditions;
  }

  /** Versions that hold at no time are nobody's neighbours. */
  private String withNeighbours() {
    String key = target.key().stagedNames();
    String inOrder = "OVER (PARTITION BY " + key + ", holds ORDER BY starts_at, is_open, ends_at)";
    return Sql.lines(
        Sql.select(
            Arrays.asList(
                target.key().example(ColumnNames::staged) + " AS faulty_key",
                "null_key, stale_hash, wrong_current, holds, starts_at, ends_at, value_hash",
                "sum(is_open) OVER (PARTITION BY " + key + ") AS open_rows",
                "lag(ends_at) " + inOrder + " AS last_end",
                "lag(value_hash) "
                    + inOrder
                    + " AS last_hash"
                    + (roles.versionId() == null
                        ? ""
                        : ",\nversion_id, count(*) OVER (PARTITION BY version_id) AS rows_of_id"))),
        "FROM " + Sql.subquery(narrowRows(), "narrow"));
  }

  private String narrowRows() {
    Column id = roles.versionId();
    VersionsSql versions = target.versions();
    String start = versions.start(storesStart() ? roles.boundaryType() : roles.timeType());
    String end = versions.end(roles.boundaryType());
    return Sql.lines(
        Sql.select(
            Arrays.asList(
                target.key().select(ColumnNames::stored),
                "(" + target.key().hasNull(ColumnNames::stored) + ") AS null_key",
                start + " AS starts_at, " + end + " AS ends_at",
                "IF(" + Sql.all(versions.isOpen()) + ", 1, 0) AS is_open",
                "IF(" + end + " <= " + start + ", false, true) AS holds",
                target.computedHash() + " AS value_hash",
                (roles.hash() == null ? "false" : "(" + target.hasOutdatedHash() + ")")
                    + " AS stale_hash",
                versions.hasWrongFlag()
                    + " AS wrong_current"
                    + (id == null ? "" : ",\n" + ColumnNames.stored(id) + " AS version_id"))),
        "FROM " + target.from());
  }

  private boolean storesStart() {
    return roles.mode().keepsHistory() && roles.history().storesStart();
  }
}
