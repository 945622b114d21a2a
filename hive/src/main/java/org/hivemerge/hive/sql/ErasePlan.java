package org.hivemerge.hive.sql;

import java.time.Instant;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.findings.Erasable;
import org.hivemerge.core.findings.Findings;
import org.hivemerge.core.jobs.Erasure;
import org.hivemerge.core.options.AsOf;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.sidetables.ErasedKeys;
import org.hivemerge.core.sidetables.SideTable;

/**
 * The statements that erase keys. The digests come first, so that no merge brings a key back
 * halfway. The target comes last, because the source may be a view that finds the keys in it.
 */
public final class ErasePlan {

  private final Erasure erasure;

  private final KeySql key;

  private final ErasedKeys erased;
  private final SideTable memory;
  private final WorkTables work;
  private final HiveSettings settings;
  private final KeyListSql list;

  public ErasePlan(Erasure erasure, HiveServer server, WorkTables work) {
    this.erasure = erasure;
    this.work = work;
    key = new KeySql(erasure.key(), server);
    list = new KeyListSql(erasure, key, server);
    erased = erasure.erased();
    memory = erasure.memory();
    settings = HiveSettings.ofRewrite(erasure.targetSchema(), erasure.key(), key.columns(), server);
    if (erasure.where().isPresent()) {
      settings.searching(erasure.targetSchema(), server);
    }
  }

  /** Copies the keys in the target's types. */
  public PhasePlan prepare() {
    return new PhasePlan(
        "Reading the keys of " + erasure.source(),
        Collections.singletonMap(Slot.COPY, Sql.temporaryCopy(work.batch(), list.toErase())),
        settings.forCasts());
  }

  /**
   * Starts a receipt instead. It copies each key's digest, with the time of any erasure after it.
   */
  public PhasePlan prepareReceipt() {
    erasure.requireSpeltKeys();
    String time = erased.hasLists() ? "coalesce(CAST(min(x.erased_at) AS STRING), '')" : "''";
    String digests =
        Sql.lines(
            "SELECT concat(e.key_digest, ' ', " + time + ") AS digest",
            "FROM " + Sql.subquery(list.toReportOn(), "e"),
            erased.hasLists()
                ? "LEFT JOIN " + ErasedSql.from(erased, "x") + " ON " + sameDigest("x.digest")
                : "",
            "GROUP BY e.key_digest");
    return new PhasePlan(
        "Looking for the listed keys in the files of " + erasure.target(),
        Collections.singletonMap(Slot.COPY_DIGESTS, Sql.temporaryCopy(work.digests(), digests)),
        settings.forCasts());
  }

  public PhasePlan inherit() {
    return ErasedSql.inherit(erased, key, erasure.isDryRun(), settings);
  }

  public PhasePlan count() {
    Map<Slot, String> statements = new EnumMap<>(Slot.class);
    statements.put(Slot.CREATE_SUMMARY, Summary.create(work));
    statements.put(
        Slot.COUNT, new EraseCountSql(erasure, key, list.digestOfRejectedRow(), work).count());
    return new PhasePlan("Looking them up in " + erasure.target(), statements, settings.forCasts());
  }

  /** Refuses a bad list, in words that name no key, and otherwise keeps the digests. */
  public PhasePlan suppress(Findings findings, Instant now) {
    erasure.requireSoundList(findings);
    erasure.requireReservedIds(findings);
    if (!erasure.writes(findings)) {
      return PhasePlan.idle(erasure.isDryRun() ? "Dry run: nothing is written" : noKeys());
    }

    String time = Sql.literal(AsOf.parse(Option.AS_OF, now.toString()), ErasedKeys.ERASED_AT);
    String isKey =
        erasure.searchesSideTables() ? "e.finding = " + Sql.word(Erasable.KEYS) + " AND " : "";
    Map<Slot, String> statements = ErasedSql.add(erased, key, keys(), "e.key_digest", time, isKey);
    return new PhasePlan(
            String.format(
                "Found %s with %s. Noting the keys in %s, so that merges leave them out",
                Messages.count(findings.keys(Erasable.KEYS), "key"),
                Messages.count(findings.keys(Erasable.ROWS), "row"),
                erased.name()),
            statements,
            settings.forRewrites())
        .writing(
            Slot.SUPPRESS,
            erased.name(),
            findings.keys(Erasable.KNOWN) < findings.keys(Erasable.KEYS));
  }

  public PhasePlan forget(Findings findings) {
    if (!erasure.writes(findings) || !memory.exists()) {
      return PhasePlan.idle("No events to delete");
    }
    return delete(
        Slot.FORGET, memory.name(), sameDigest("t.key_digest"), findings.keys(Erasable.EVENTS));
  }

  public PhasePlan discard(Findings findings) {
    if (!erasure.writes(findings) || !erasure.rejected().exists()) {
      return PhasePlan.idle("No rejected rows to delete");
    }
    return delete(
        Slot.REJECT,
        erasure.rejected().name(),
        sameDigest(list.digestOfRejectedRow()),
        findings.keys(Erasable.REJECTS));
  }

  /** Even if the count found no rows, because a merge may have added some since. */
  public PhasePlan delete(Findings findings) {
    String sameKey =
        erasure.searchesSideTables()
            ? sameDigest(key.digest(ColumnNames::stored))
            : key.joinsStored("e");
    return erasure.writes(findings)
        ? delete(Slot.APPLY, erasure.target(), sameKey, findings.keys(Erasable.ROWS))
        : PhasePlan.idle("No rows to delete");
  }

  /** Takes the number of compactions that were requested. */
  public static PhasePlan report(Findings findings, long compactions) {
    return PhasePlan.reporting("Finished", Report.select(Erasure.counts(findings, compactions)));
  }

  /** Lets the keys in again, instead of all the phases after the count. */
  public PhasePlan readmit(Findings findings) {
    erasure.requireList();
    erasure.requireSoundList(findings);
    String report = Report.select(Erasure.countsOfReadmission(findings.keys(Erasable.KNOWN)));
    return erasure.isDryRun() || findings.keys(Erasable.KNOWN) == 0
        ? PhasePlan.reporting("No keys are let in again", report)
        : delete(Slot.FORGET, erased.name(), sameDigest("t.digest"), findings.keys(Erasable.KNOWN))
            .withReport(report);
  }

  private PhasePlan delete(Slot slot, TableName table, String sameKey, long rows) {
    String statement =
        Sql.lines(
            "MERGE INTO " + Sql.name(table) + " t",
            "USING " + keys(),
            "ON " + sameKey,
            "WHEN MATCHED AND " + Phase.WRITE.call() + " THEN DELETE");
    return new PhasePlan(
            "Deleting from " + table,
            Collections.singletonMap(slot, statement),
            settings.forRewrites())
        .writing(slot, table, rows > 0);
  }

  private String noKeys() {
    return erasure.where().isPresent()
        ? "Warning: no row meets " + Option.WHERE
        : erasure.source() + " lists no keys";
  }

  private String sameDigest(String stored) {
    return key.sameDigest(stored, "e.key_digest");
  }

  private String keys() {
    return Sql.name(work.batch()) + " e";
  }
}
