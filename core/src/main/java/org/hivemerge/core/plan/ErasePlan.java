package org.hivemerge.core.plan;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.options.AsOf;
import org.hivemerge.core.options.GivenOptions;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.Catalog;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.core.timeline.Problem;

/**
 * The statements that erase keys. The digests come first, so that no merge brings a key back
 * halfway. The target comes last, because the source may be a view that finds the keys in it.
 */
public final class ErasePlan {
  private static final String KEYS = "keys";
  private static final String ROWS = "rows";
  private static final String EVENTS = "events";
  private static final String KNOWN = "known";

  private final GivenOptions options;
  private final TableSchema source;
  private final Key key;
  private final List<Cast> casts;
  private final ErasedKeys erased;
  private final SideTable memory;
  private final WorkTables work;
  private final Settings settings;

  /** Checks the options against the tables, and throws a {@link Refusal} if they do not fit. */
  public ErasePlan(GivenOptions options, Catalog catalog, WorkTables work) {
    this.options = options;
    this.work = work;
    TableSchema target =
        Lookup.requireFullAcid(Lookup.table(catalog, Option.TARGET, options.target()));
    source = Lookup.table(catalog, Option.SOURCE, options.source());
    key = new Key(target, options.key(), catalog);
    casts = Pairing.keyCasts(source, target, key);
    erased = new ErasedKeys(catalog, options.target()).requireKey(key);
    memory = new SideTable(catalog, EventMemory.nameFor(options.target()));
    if (memory.table() != null) {
      memory.requireProperty(
          SideTable.KEY, key.signature(), Option.KEY, "Erase by the key that the merges use.");
    }
    settings = new Settings(key, key.columns(), false, catalog);
  }

  /** Copies the keys in the target's types. */
  public Phase prepare() {
    String cast =
        Sql.lines(
            Sql.select(
                Arrays.asList(
                    Sql.list(
                        Sql.each(
                            casts,
                            part -> part.ofSource() + " AS " + Batch.stagedName(part.target()))),
                    Cast.firstLoss(casts) + " AS loss")),
            "FROM " + Sql.name(source.name()) + " s");
    Map<Step, String> steps = new EnumMap<>(Step.class);
    steps.put(
        Step.COPY,
        Sql.lines(
            "CREATE TEMPORARY TABLE " + Sql.name(work.batch()) + " STORED AS ORC AS",
            "SELECT "
                + key.stagedNames()
                + ", "
                + key.digest(Batch::stagedName)
                + " AS key_digest, min(loss) AS loss",
            "FROM " + Sql.subquery(cast, "listed"),
            "GROUP BY " + key.stagedNames()));
    return new Phase("Reading the keys of " + source, steps, settings.forCasts());
  }

  public Phase count() {
    Map<Step, String> steps = new EnumMap<>(Step.class);
    steps.put(Step.CREATE_SUMMARY, JudgeSql.createSummary(work));
    steps.put(Step.COUNT, countStatement());
    return new Phase("Looking them up in " + options.target(), steps, settings.forCasts());
  }

  /** Refuses a bad list, in words that name no key, and otherwise keeps the digests. */
  public Phase suppress(Findings findings, Instant now, String claim) {
    refuseBadList(findings);
    if (!writes(findings)) {
      return Phase.idle(
          options.dryRun() ? "Dry run: nothing is written" : source + " lists no keys");
    }
    Map<Step, String> steps = new EnumMap<>(Step.class);
    if (!erased.exists()) {
      steps.put(Step.CREATE_ERASED, erased.create(key));
    }
    Column erasedAt = new Column("erased_at", ColumnType.TIMESTAMP, Column.Layout.PLAIN);
    steps.put(
        Step.SUPPRESS,
        Sql.lines(
            "INSERT INTO " + Sql.name(erased.name()),
            "SELECT e.key_digest, " + AsOf.parse(Option.AS_OF, now.toString()).literalFor(erasedAt),
            "FROM " + keys(),
            "LEFT JOIN " + Sql.name(erased.name()) + " x ON x.digest = e.key_digest",
            "WHERE x.digest IS NULL AND " + claim));
    return new Phase("Keeping the digests in " + erased.name(), steps, settings.forRewrites())
        .writing(Step.SUPPRESS, erased.name());
  }

  public Phase forget(Findings findings, String claim) {
    if (!writes(findings) || memory.table() == null) {
      return Phase.idle("No events to delete");
    }
    return delete(Step.FORGET, memory.name(), "t.key_digest = e.key_digest", claim);
  }

  /** Even if the count found no rows, because a merge may have added some since. */
  public Phase delete(Findings findings, String claim) {
    return writes(findings)
        ? delete(Step.APPLY, options.target(), sameKey(), claim)
        : Phase.idle("No rows to delete");
  }

  /** Takes the number of compactions that were requested. */
  public static Phase report(Findings findings, long compactions, String finish) {
    Map<String, Object> counts = new LinkedHashMap<>();
    counts.put("listed_keys", findings.keys(KEYS));
    counts.put("erased_rows", findings.keys(ROWS));
    counts.put("erased_events", findings.keys(EVENTS));
    counts.put("compactions", compactions);
    return Phase.reporting("Finished", Report.select(counts, finish));
  }

  /** Lets the keys in again, instead of all the phases after the count. */
  public Phase readmit(Findings findings, String claim, String finish) {
    refuseBadList(findings);
    Map<Step, String> steps = new EnumMap<>(Step.class);
    steps.put(
        Step.REPORT,
        Report.select(Collections.singletonMap("readmitted_keys", findings.keys(KNOWN)), finish));
    if (options.dryRun() || findings.keys(KNOWN) == 0) {
      return new Phase("No digests are deleted", steps, settings.forRewrites());
    }
    Phase delete = delete(Step.FORGET, erased.name(), "t.digest = e.key_digest", claim);
    steps.putAll(delete.statements());
    return new Phase(delete.progress(), steps, delete.settings())
        .writing(Step.FORGET, erased.name());
  }

  private void refuseBadList(Findings findings) {
    refuse(
        findings,
        Problem.LOSSY_CAST,
        ErrorCode.MERGE_LOSSY_CAST,
        "that the types of " + options.target() + " cannot hold");
    refuse(findings, Problem.NULL_KEY, ErrorCode.MERGE_NULL_KEY, "with a NULL");
  }

  private Phase delete(Step step, TableName table, String sameKey, String claim) {
    String statement =
        Sql.lines(
            "MERGE INTO " + Sql.name(table) + " t",
            "USING " + keys(),
            "ON " + sameKey,
            "WHEN MATCHED AND " + claim + " THEN DELETE");
    return new Phase(
            "Deleting from " + table,
            Collections.singletonMap(step, statement),
            settings.forRewrites())
        .writing(step, table);
  }

  private String countStatement() {
    String hasNull =
        String.join(
            " OR ", Sql.each(key.columns(), column -> Batch.stagedName(column) + " IS NULL"));
    List<String> counted = new ArrayList<>();
    counted.add(
        Sql.lines(
            "SELECT CASE WHEN loss IS NOT NULL THEN " + Sql.word(Problem.LOSSY_CAST),
            "  WHEN "
                + hasNull
                + " THEN "
                + Sql.word(Problem.NULL_KEY)
                + " ELSE "
                + Sql.text(KEYS)
                + " END AS finding",
            "FROM " + keys()));
    counted.add(matches(ROWS, options.target(), sameKey()));
    if (erased.exists()) {
      counted.add(matches(KNOWN, erased.name(), "t.digest = e.key_digest"));
    }
    if (memory.table() != null) {
      counted.add(matches(EVENTS, memory.name(), "t.key_digest = e.key_digest"));
    }
    return Sql.lines(
        "INSERT INTO " + Sql.name(work.summary()),
        "SELECT finding, count(*), 0, 0, 0, NULL, NULL, NULL",
        "FROM " + Sql.subquery(String.join("\nUNION ALL\n", counted), "counted"),
        "GROUP BY finding");
  }

  private String matches(String finding, TableName table, String sameKey) {
    return Sql.lines(
        "SELECT " + Sql.text(finding) + " AS finding FROM " + Sql.name(table) + " t",
        "LEFT SEMI JOIN " + keys() + " ON " + sameKey);
  }

  private String keys() {
    return Sql.name(work.batch()) + " e";
  }

  private String sameKey() {
    return String.join(" AND ", key.joins(Target::stored, "e"));
  }

  private boolean writes(Findings findings) {
    return !options.dryRun() && findings.keys(KEYS) > 0;
  }

  private void refuse(Findings findings, Problem problem, ErrorCode code, String fault) {
    if (findings.keys(problem) > 0) {
      throw new Refusal(
          code,
          String.format(
              "%s lists %s (%s) %s. Nothing was written. Correct the list.",
              source,
              Messages.count(findings.keys(problem), "key"),
              Messages.list(key.columns()),
              fault));
    }
  }
}
