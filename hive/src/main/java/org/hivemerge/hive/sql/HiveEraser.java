package org.hivemerge.hive.sql;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.hivemerge.core.columns.Stamps;
import org.hivemerge.core.commit.Write;
import org.hivemerge.core.findings.Erasable;
import org.hivemerge.core.findings.Findings;
import org.hivemerge.core.findings.RuleName;
import org.hivemerge.core.jobs.Erasure;
import org.hivemerge.core.jobs.ErasureSearch;
import org.hivemerge.core.jobs.Pipeline;
import org.hivemerge.core.rules.EraseRule;
import org.hivemerge.core.rules.NarrowRow.Side;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.sidetables.ErasedKeys;

/**
 * The statements of an erasure. Its list is in a work table, and each delete is a join with that.
 */
final class HiveEraser implements Pipeline.Eraser {
  private final Erasure erasure;
  private final ScriptSession session;
  private final PhasePlan plan;
  private final KeySql key;
  private final KeyListSql list;
  private final HiveSettings settings;
  private final String listed;

  HiveEraser(Erasure erasure, ScriptSession session, PhasePlan plan) {
    this.erasure = erasure;
    this.session = session;
    this.plan = plan;
    HiveServer server = session.server();
    key = new KeySql(erasure.key(), server);
    list = new KeyListSql(erasure, key, server);
    listed = Sql.name(session.workTables().batch()) + " e";
    settings = HiveSettings.ofRewrite(erasure.targetSchema(), erasure.key(), server);
    if (erasure.where().isPresent()) {
      settings.searching(erasure.targetSchema());
    }
  }

  /** Copies all digests to where they can be read without a query, and has the files searched. */
  static void searchForAll(ErasureSearch search, ScriptSession session, PhasePlan plan) {
    search.tables().forEach(session.catalog()::requireSelect);
    searchFor("SELECT digest FROM " + ErasedSql.from(search.erased(), "erased"), session, plan);
    plan.under(Collections.singletonMap("hive.fetch.task.conversion", "more"));
  }

  /** Each digest has the time of any erasure after it. */
  @Override
  public void searchForListed() {
    ErasedKeys erased = erasure.erased();
    String time = erased.hasLists() ? Sql.textOrEmpty("min(x.erased_at)") : "''";
    searchFor(
        Sql.lines(
            "SELECT concat(e.key_digest, ' ', " + time + ") AS digest",
            "FROM " + Sql.subquery(list.toReportOn(), "e"),
            erased.hasLists()
                ? "LEFT JOIN " + ErasedSql.from(erased, "x") + " ON " + sameDigest("x.digest")
                : "",
            "GROUP BY e.key_digest"),
        session,
        plan);
    plan.under(settings.forCasts());
  }

  @Override
  public void readList() {
    plan.copy(session.workTables().batch(), list.toErase()).under(settings.forCasts());
  }

  @Override
  public void lookUp() {
    boolean isSearched = erasure.searchesSideTables();
    List<SideSql> sides = new ArrayList<>();
    sides.add(
        new SideSql(Side.SOURCE, null, listed)
            .with(RuleField.KEY_DIGEST, "e.key_digest")
            .with(RuleField.UNFIT_KEY, "e.unfit_key")
            .withIf(!isSearched, RuleField.LOSS, () -> "e.loss"));
    sides.add(digests(Side.TARGET, Sql.name(erasure.target()) + " t"));
    if (erasure.erased().hasLists()) {
      sides.add(digests(Side.ERASED, ErasedSql.from(erasure.erased(), "t")));
    }
    if (erasure.memory().exists()) {
      sides.add(digests(Side.EVENTS, Sql.name(erasure.memory().name()) + " t"));
    }
    if (erasure.rejected().exists()) {
      sides.add(
          digests(Side.REJECTED, Sql.name(erasure.rejected().name()) + " t")
              .withIf(isSearched, RuleField.UNFIT_KEY, () -> "(" + list.lacksKey() + ")"));
    }
    WorkTables work = session.workTables();
    String results =
        RuleSql.from(
            Sql.text(EraseRule.describe().toString()),
            sides,
            Collections.emptyList(),
            field -> field.type(ColumnType.BIGINT, ColumnType.BIGINT));
    plan.add(Summary.create(work), Receipts.ofWorkTable(work.summary()))
        .add(Sql.lines(results, RuleSql.insertTotals(work)), Receipts.ofFinding(RuleName.ERASE))
        .under(settings.forCasts());
  }

  @Override
  public void requireRights() {
    session.erasedFiles().requireRights();
  }

  @Override
  public void suppress(Instant now) {
    Findings findings = session.findings();
    ErasedSql.add(
        plan,
        erasure.erased(),
        key,
        listed,
        "e.key_digest, TIMESTAMP " + Sql.text(Stamps.textOf(now)),
        erasure.searchesSideTables() ? "NOT e.unfit_key AND " : "",
        findings.keys(Erasable.KNOWN) < findings.keys(Erasable.KEYS));
    plan.under(settings.forRewrites());
  }

  @Override
  public void delete(Side side, TableName table, long rows) {
    boolean joinsByKey = side == Side.TARGET && !erasure.searchesSideTables();
    plan.write(
            Sql.lines(
                "MERGE INTO " + Sql.name(table) + " t",
                "USING " + listed,
                "ON " + (joinsByKey ? key.joinsStored("e") : sameDigest(digestIn(side))),
                "WHEN MATCHED AND " + PhaseCalls.CLAIM + " THEN DELETE"),
            side == Side.TARGET ? Write.Kind.TARGET : Write.Kind.SIDE_TABLE,
            table,
            rows > 0)
        .under(settings.forRewrites());
  }

  @Override
  public long compact() {
    return session.erasedFiles().compact();
  }

  private static void searchFor(String digests, ScriptSession session, PhasePlan plan) {
    plan.copy(session.workTables().digests(), digests).add("SELECT merge_search() AS progress");
  }

  private SideSql digests(Side side, String from) {
    return new SideSql(side, null, from).with(RuleField.KEY_DIGEST, digestIn(side));
  }

  private String digestIn(Side side) {
    switch (side) {
      case TARGET:
        return key.digest(ColumnNames::stored);
      case REJECTED:
        return list.digestOfRejectedRow();
      default:
        return side == Side.ERASED ? "t.digest" : "t.key_digest";
    }
  }

  private String sameDigest(String stored) {
    return key.sameDigest(stored, "e.key_digest");
  }
}
