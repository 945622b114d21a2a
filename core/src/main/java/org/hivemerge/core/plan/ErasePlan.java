package org.hivemerge.core.plan;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashSet;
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
    } else if (!erased.exists()) {
      requireKeyOfMerges(target);
    }
    erased.requireUsableName();
    Lookup.requireUnmasked(catalog, source.name(), options.key()::contains);
    settings = new Settings(key, key.columns(), false, catalog);
  }

  /** Copies the keys in the target's types. */
  public PhasePlan prepare() {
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
    Map<Slot, String> statements = new EnumMap<>(Slot.class);
    statements.put(
        Slot.COPY,
        Sql.lines(
            "CREATE TEMPORARY TABLE " + Sql.name(work.batch()) + " STORED AS ORC AS",
            "SELECT "
                + key.stagedNames()
                + ", "
                + key.digest(Batch::stagedName)
                + " AS key_digest, min(loss) AS loss",
            "FROM " + Sql.subquery(cast, "listed"),
            "GROUP BY " + key.stagedNames()));
    return new PhasePlan("Reading the keys of " + source, statements, settings.forCasts());
  }

  public PhasePlan count() {
    Map<Slot, String> statements = new EnumMap<>(Slot.class);
    statements.put(Slot.CREATE_SUMMARY, JudgeSql.createSummary(work));
    statements.put(Slot.COUNT, countStatement());
    return new PhasePlan("Looking them up in " + options.target(), statements, settings.forCasts());
  }

  /** Refuses a bad list, in words that name no key, and otherwise keeps the digests. */
  public PhasePlan suppress(Findings findings, Instant now, String claim) {
    refuseBadList(findings);
    if (!writes(findings)) {
      return PhasePlan.idle(
          options.dryRun() ? "Dry run: nothing is written" : source + " lists no keys");
    }
    Map<Slot, String> statements = new EnumMap<>(Slot.class);
    if (!erased.exists()) {
      statements.put(Slot.CREATE_ERASED, erased.create(key));
    }
    Column erasedAt = new Column("erased_at", ColumnType.TIMESTAMP, Column.Layout.PLAIN);
    statements.put(
        Slot.SUPPRESS,
        Sql.lines(
            "INSERT INTO " + Sql.name(erased.name()),
            "SELECT e.key_digest, " + AsOf.parse(Option.AS_OF, now.toString()).literalFor(erasedAt),
            "FROM " + keys(),
            "LEFT JOIN " + Sql.name(erased.name()) + " x ON " + sameDigest("x.digest"),
            "WHERE x.digest IS NULL AND " + claim));
    return new PhasePlan(
            "Keeping the digests in " + erased.name(), statements, settings.forRewrites())
        .writing(Slot.SUPPRESS, erased.name(), findings.keys(KNOWN) < findings.keys(KEYS));
  }

  public PhasePlan forget(Findings findings, String claim) {
    if (!writes(findings) || memory.table() == null) {
      return PhasePlan.idle("No events to delete");
    }
    return delete(
        Slot.FORGET, memory.name(), sameDigest("t.key_digest"), claim, findings.keys(EVENTS));
  }

  /** Even if the count found no rows, because a merge may have added some since. */
  public PhasePlan delete(Findings findings, String claim) {
    return writes(findings)
        ? delete(Slot.APPLY, options.target(), sameKey(), claim, findings.keys(ROWS))
        : PhasePlan.idle("No rows to delete");
  }

  /** Takes the number of compactions that were requested. */
  public static PhasePlan report(Findings findings, long compactions, String finish) {
    Map<String, Object> counts = new LinkedHashMap<>();
    counts.put("listed_keys", findings.keys(KEYS));
    counts.put("erased_rows", findings.keys(ROWS));
    counts.put("erased_events", findings.keys(EVENTS));
    counts.put("compactions", compactions);
    return PhasePlan.reporting("Finished", Report.select(counts, finish));
  }

  /** Lets the keys in again, instead of all the phases after the count. */
  public PhasePlan readmit(Findings findings, String claim, String finish) {
    refuseBadList(findings);
    Map<Slot, String> statements = new EnumMap<>(Slot.class);
    statements.put(
        Slot.REPORT,
        Report.select(Collections.singletonMap("readmitted_keys", findings.keys(KNOWN)), finish));
    if (options.dryRun() || findings.keys(KNOWN) == 0) {
      return new PhasePlan("No digests are deleted", statements, settings.forRewrites());
    }
    PhasePlan delete =
        delete(Slot.FORGET, erased.name(), sameDigest("t.digest"), claim, findings.keys(KNOWN));
    statements.putAll(delete.statements());
    return new PhasePlan(delete.progress(), statements, delete.settings())
        .writing(Slot.FORGET, erased.name());
  }

  /** The digests would be of a key that no merge looks for, and every merge would then refuse. */
  private void requireKeyOfMerges(TableSchema target) {
    List<String> ofMerges = options.keyOfTarget();
    if (!ofMerges.isEmpty() && !new HashSet<>(ofMerges).equals(new HashSet<>(options.key()))) {
      throw Option.KEY.refuse(
          String.format(
              "is %s, but %s is merged by %s. Erase by that key, through a view that finds it.",
              Messages.list(options.key()), target, Messages.list(ofMerges)));
    }
  }

  private void refuseBadList(Findings findings) {
    refuse(
        findings,
        Problem.LOSSY_CAST,
        ErrorCode.MERGE_LOSSY_CAST,
        "that the types of " + options.target() + " cannot hold");
    refuse(findings, Problem.NULL_KEY, ErrorCode.MERGE_NULL_KEY, "with a NULL");
  }

  private PhasePlan delete(Slot slot, TableName table, String sameKey, String claim, long rows) {
    String statement =
        Sql.lines(
            "MERGE INTO " + Sql.name(table) + " t",
            "USING " + keys(),
            "ON " + sameKey,
            "WHEN MATCHED AND " + claim + " THEN DELETE");
    return new PhasePlan(
            "Deleting from " + table,
            Collections.singletonMap(slot, statement),
            settings.forRewrites())
        .writing(slot, table, rows > 0);
  }

  /**
   * One grouping serves all the tables, because a job has too few counters for a join with each.
   */
  private String countStatement() {
    String hasNull =
        String.join(
            " OR ", Sql.each(key.columns(), column -> Batch.stagedName(column) + " IS NULL"));
    String listed =
        String.format(
            "CASE WHEN loss IS NOT NULL THEN %s WHEN %s THEN %s ELSE %s END",
            Sql.word(Problem.LOSSY_CAST), hasNull, Sql.word(Problem.NULL_KEY), Sql.text(KEYS));
    List<String> sides = new ArrayList<>();
    sides.add(digests(listed, "key_digest", work.batch()));
    sides.add(digests(Sql.text(ROWS), key.digest(Target::stored), options.target()));
    if (erased.exists()) {
      sides.add(digests(Sql.text(KNOWN), "digest", erased.name()));
    }
    if (memory.table() != null) {
      sides.add(digests(Sql.text(EVENTS), "key_digest", memory.name()));
    }
    List<String> ofList =
        Arrays.asList(Findings.label(Problem.LOSSY_CAST), Findings.label(Problem.NULL_KEY), KEYS);
    List<String> all = new ArrayList<>(ofList);
    Collections.addAll(all, ROWS, KNOWN, EVENTS);
    String byKey =
        Sql.lines(
            Sql.select(
                Sql.each(
                    all,
                    finding ->
                        String.format(
                            "sum(IF(finding = %s, 1, 0)) AS %s",
                            Sql.text(finding), Sql.name(finding)))),
            "FROM " + Sql.subquery(String.join("\nUNION ALL\n", sides), "sides"),
            "GROUP BY digest");
    String totals =
        Sql.lines(
            "SELECT "
                + Sql.list(
                    Sql.each(all, finding -> String.format("sum(%s) AS %1$s", Sql.name(finding)))),
            "FROM " + Sql.subquery(byKey, "by_key"),
            "WHERE " + String.join(" + ", Sql.each(ofList, Sql::name)) + " > 0");
    String rows =
        Sql.lines(
            "SELECT stack(" + (all.size() + 1) + ", " + Sql.text(Findings.COUNTED) + ", 1L,",
            "  "
                + Sql.list(Sql.each(all, finding -> Sql.text(finding) + ", " + Sql.name(finding)))
                + ") AS (finding, found)",
            "FROM " + Sql.subquery(totals, "totals"));
    return Sql.lines(
        "INSERT INTO " + Sql.name(work.summary()),
        "SELECT finding, found, 0, 0, 0, NULL, NULL, NULL",
        "FROM " + Sql.subquery(rows, "counted"));
  }

  private static String digests(String finding, String digest, TableName table) {
    return String.format(
        "SELECT %s AS finding, %s AS digest FROM %s t", finding, digest, Sql.name(table));
  }

  private String sameDigest(String stored) {
    return key.sameDigest(stored, "e.key_digest");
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
