package org.hivemerge.core.jobs;

import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.hivemerge.core.columns.Lookup;
import org.hivemerge.core.columns.StoredColumns;
import org.hivemerge.core.columns.Target;
import org.hivemerge.core.findings.Fault;
import org.hivemerge.core.findings.RuleName;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.rules.CheckRule;
import org.hivemerge.core.schema.TableSchema;

/** Finds the faults in a table that anyone may have filled, be it transactional or not. */
public class CheckJob extends Job {
  public CheckJob(Session session, Pipeline pipeline) {
    super(session, pipeline);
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

  @Override
  public List<Phase> phases() {
    return Collections.singletonList(new Phase("compare", this::compare));
  }

  /** A row for each of the first keys with a fault. */
  @Override
  public Result result() {
    boolean showsKeys = session.options(CheckJob::defaultsFor).is(Option.SHOW_KEYS);
    Result faults =
        new Result(
            Arrays.asList(
                Result.text("fault"), Result.number("keys_in_all"), Result.text("faulty_key")));
    for (Fault fault : Fault.values()) {
      findings().examples(fault).stream()
          .limit(showsKeys ? Fault.KEYS_SHOWN : 1)
          .forEach(
              key ->
                  faults.add(
                      Arrays.asList(
                          fault.toString(), findings().keys(fault), showsKeys ? key : "")));
    }
    return faults;
  }

  protected final Pass pass() {
    MergeOptions options = session.options(CheckJob::defaultsFor);
    Target target =
        new Target(Lookup.table(session.catalog(), Option.TARGET, options.target()), options);
    return new Pass(
        RuleName.CHECK, options, StoredColumns.ofCheck(target), none -> CheckRule.describe(target));
  }

  private String compare() {
    pipeline.compare(pass());
    return "Checking " + session.target();
  }
}
