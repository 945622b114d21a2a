package org.hivemerge.core.plan;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.Catalog;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.TableSchema;

/** Audits a table, whoever filled it, and the server's settings. It writes nothing. */
public final class CheckPlan {
  private static final int KEYS_SHOWN = 100;

  private final MergeOptions options;
  private final Catalog catalog;
  private final Target target;
  private final Settings settings;

  public CheckPlan(MergeOptions options, Catalog catalog) {
    this.options = options;
    this.catalog = catalog;
    TableSchema table = Lookup.table(catalog, Option.TARGET, options.target());
    target = new Target(table, Collections.emptyList(), options, catalog, new RunValues(false));
    settings =
        new Settings(
            target.key(),
            target.values(),
            catalog.checksConstraintsTooEarly(options.target()),
            catalog);
  }

  /**
   * What a check assumes where neither an option nor a property says otherwise: type 2, and only
   * such columns as the table has.
   */
  public static Map<String, String> defaultsFor(TableSchema table) {
    Map<String, String> defaults = new HashMap<>();
    defaults.put(Option.SCD.toString(), "2");
    if (table.column("row_hash") == null) {
      defaults.put(Option.HASH.toString(), "none");
    }
    if (table.column("valid_from") == null) {
      defaults.put(Option.VALID_FROM.toString(), "none");
    }
    defaults
        .keySet()
        .removeIf(name -> table.properties().keySet().stream().anyMatch(name::equalsIgnoreCase));
    defaults.putAll(table.properties());
    return defaults;
  }

  public PhasePlan audit(String finish) {
    Map<Slot, String> statements = new EnumMap<>(Slot.class);
    statements.put(Slot.AUDIT, faults());
    statements.put(Slot.REPORT, new ServerCheck(catalog, settings, target.table()).report(finish));
    // Hive 3 vectorizes the windows and their nested conditions wrongly.
    return new PhasePlan("Checking " + target.table(), statements, settings.forCasts());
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
        "SELECT fault, keys_in_all, " + (options.showKeys() ? "faulty_key" : "'' AS faulty_key"),
        "FROM " + Sql.subquery(counted, "counted"),
        "WHERE place <= " + (options.showKeys() ? KEYS_SHOWN : 1),
        "ORDER BY fault, faulty_key");
  }

  private Map<String, String> conditions() {
    Map<String, String> conditions = new LinkedHashMap<>();
    conditions.put("null_key", "null_key");
    conditions.put("two_open_rows", "open_rows > 1");
    conditions.put("stale_hash", "stale_hash");
    conditions.put("wrong_current", "wrong_current");
    if (target.validFrom() != null) {
      conditions.put("inverted_interval", "ends_at < starts_at");
      conditions.put("empty_interval", "ends_at = starts_at");
      conditions.put("missing_start", "starts_at IS NULL");
      conditions.put(
          "overlap",
          "holds AND last_hash IS NOT NULL AND (last_end IS NULL OR last_end > starts_at)");
      conditions.put(
          "needless_version", "holds AND last_hash = value_hash AND last_end = starts_at");
    } else if (target.history() != null) {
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
                target.key().example(Batch::stagedName) + " AS faulty_key",
                "null_key, stale_hash, wrong_current, holds, starts_at, ends_at, value_hash",
                "sum(is_open) OVER (PARTITION BY " + key + ") AS open_rows",
                "lag(ends_at) " + inOrder + " AS last_end",
                "lag(value_hash) " + inOrder + " AS last_hash")),
        "FROM " + Sql.subquery(narrowRows(), "narrow"));
  }

  private String narrowRows() {
    History history = target.history();
    Column validFrom = target.validFrom();
    String noTime = "CAST(NULL AS " + target.timeType() + ")";
    String start = validFrom == null ? noTime : Target.stored(validFrom);
    String end = history == null ? noTime : history.end();
    String isOpen = history == null ? "true" : history.isOpen();
    String stale =
        target.hash() == null
            ? "false"
            : String.format(
                "(%s IS NULL OR %1$s <> %s)", target.storedHash(), target.computedHash());
    String wrongFlag =
        history == null || history.current == null
            ? "false"
            : "NOT (" + Target.stored(history.current) + " <=> (" + isOpen + "))";
    return Sql.lines(
        Sql.select(
            Arrays.asList(
                target.key().select(Target::stored),
                "("
                    + String.join(
                        " OR ",
                        Sql.each(
                            target.key().columns(), column -> Target.stored(column) + " IS NULL"))
                    + ") AS null_key",
                start + " AS starts_at, " + end + " AS ends_at",
                "IF(" + isOpen + ", 1, 0) AS is_open",
                "IF(" + end + " <= " + start + ", false, true) AS holds",
                target.computedHash() + " AS value_hash",
                stale + " AS stale_hash",
                wrongFlag + " AS wrong_current")),
        "FROM " + Sql.name(options.target()) + " t");
  }
}
