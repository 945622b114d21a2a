package org.hivemerge.hive.sql;

import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.hivemerge.core.columns.Key;
import org.hivemerge.core.columns.StoredColumns;
import org.hivemerge.core.commit.Write;
import org.hivemerge.core.findings.Count;
import org.hivemerge.core.findings.Findings;
import org.hivemerge.core.jobs.Erasure;
import org.hivemerge.core.jobs.ErasureSearch;
import org.hivemerge.core.jobs.NewRows;
import org.hivemerge.core.jobs.Pass;
import org.hivemerge.core.jobs.Pipeline;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.rules.Milestones;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.core.sidetables.Definition;
import org.hivemerge.core.sidetables.ErasedKeys;
import org.hivemerge.core.sidetables.RejectedRows;
import org.hivemerge.core.sidetables.ReservedIds;
import org.jspecify.annotations.Nullable;

/** Does a job's work by statements, which the script's next lines run once the phase has ended. */
public final class HivePipeline implements Pipeline {
  private final ScriptSession session;
  private final IdentityHashMap<Pass, PassSql> passes = new IdentityHashMap<>();
  private PhasePlan plan = new PhasePlan();

  public HivePipeline(ScriptSession session) {
    this.session = session;
  }

  static Milestones milestonesOf(Pass pass, ScriptSession session) {
    TableName listed = session.workTables().milestones();
    if (!pass.listsMilestones() || !session.contents().exists(listed)) {
      return Milestones.NONE;
    }
    pass.batch().get().requireFewMilestones(session.contents().rows(listed));
    return new Milestones(session.contents().texts(listed));
  }

  /** That of the running phase, for statements that only Hive has. */
  public PhasePlan plan() {
    return plan;
  }

  public PhasePlan endPhase() {
    PhasePlan ended = plan;
    plan = new PhasePlan();
    return ended;
  }

  @Override
  public boolean commitsAtOnce() {
    return false;
  }

  @Override
  public boolean guardsKeys() {
    return true;
  }

  @Override
  public void requireWritable(TableName table, boolean addsRows, List<Column> newColumns) {
    session.server().requireRewritable(table);
  }

  @Override
  public void readSource(Pass pass) {
    sql(pass).readSource(plan);
  }

  @Override
  public void listMilestones(Pass pass) {
    sql(pass).listMilestones(plan);
  }

  @Override
  public Milestones milestones(Pass pass) {
    return milestonesOf(pass, session);
  }

  @Override
  public boolean gather(Pass pass) {
    sql(pass).gather(plan, milestones(pass));
    return !plan.statements().isEmpty();
  }

  @Override
  public void compare(Pass pass) {
    Milestones listed = milestones(pass);
    sql(pass)
        .compare(plan, Sql.text(pass.rule(listed).toString()), listed, session.contents()::exists);
  }

  @Override
  public void findHighestIds(Pass pass, ReservedIds ids) {
    plan.add(
            IdsSql.findHighest(sql(pass).target, ids, session.workTables()),
            Receipts.ofFinding(Count.STORED_ID))
        .under(sql(pass).settings.forNarrowRows());
  }

  @Override
  public boolean fetch(Pass pass, NewRows rows) {
    sql(pass)
        .fetch(
            plan,
            rows,
            session.findings(),
            () -> Sql.literal(ReservedIds.highestTaken(session.findings())));
    return !plan.statements().isEmpty();
  }

  @Override
  public void create(Definition table) {
    plan.add(TargetDdl.create(table));
  }

  @Override
  public void addColumns(TableName table, List<Column> columns) {
    boolean isPartitioned =
        !Objects.requireNonNull(session.catalog().find(table)).partitionColumns().isEmpty();
    plan.add(
        Sql.addColumns(table, columns, isPartitioned), Receipts.ofColumn(table, columns.get(0)));
    if (session.server().countsAlterAsWrite()) {
      session.commit.expectAlter(table);
    }
  }

  @Override
  public void setProperties(TableName table, Map<String, String> properties) {
    plan.add(
        Sql.setProperties(table, properties),
        Receipts.ofProperty(table, properties.entrySet().iterator().next()));
  }

  @Override
  public void dropStale(TableName memory) {
    session.server().dropStale(memory);
  }

  @Override
  public void writeEvents(Pass pass, String batch) {
    Optional<String> truncations =
        Optional.of(milestones(pass).newTruncations().keySet())
            .filter(orders -> !orders.isEmpty())
            .map(orders -> MilestonesSql.asEdits(Objects.requireNonNull(sql(pass).batch), orders));
    plan.write(
            new MemorySql(pass, sql(pass).target)
                .write(session.workTables(), session.findings(), batch, truncations),
            Write.Kind.SIDE_TABLE,
            pass.events().get().name(),
            true)
        .under(sql(pass).settings.plain.forTarget());
  }

  @Override
  public void pruneEvents(Pass pass) {
    plan.write(
            new MemorySql(pass, sql(pass).target).prune(),
            Write.Kind.PRUNING,
            pass.events().get().name(),
            false)
        .under(sql(pass).settings.plain.forWorkTables());
  }

  @Override
  public void reserveIds(Pass pass, TableName ids, long highest) {
    plan.write(IdsSql.reserve(ids, highest), Write.Kind.SIDE_TABLE, ids, true)
        .under(sql(pass).settings.plain.forTarget());
  }

  @Override
  public void writeRejected(Pass pass, RejectedRows table, String writer) {
    PassSql sql = sql(pass);
    RejectSql rows = new RejectSql(table, sql.target.key, Objects.requireNonNull(sql.batch));
    plan.write(
            rows.write(session.workTables(), session.findings(), pass.options.start(), writer),
            Write.Kind.SIDE_TABLE,
            table.name(),
            false)
        .under(sql.settings.plain.forRewrites());
  }

  @Override
  public void inheritErased(TableSchema target, ErasedKeys erased, Key key) {
    ErasedSql.inherit(plan, erased, new KeySql(key, session.server()));
    plan.under(HiveSettings.ofRewrite(target, key, session.server()).forRewrites());
  }

  @Override
  public void mendHashes(Pass hashes, Write.Kind kind) {
    plan.write(sql(hashes).target.rehash(), kind, hashes.options.target(), true)
        .under(sql(hashes).settings.plain.forRewrites());
  }

  @Override
  public void writeTarget(Pass pass, NewRows rows) {
    sql(pass).apply(plan, rows, session.findings());
  }

  @Override
  public void findDoubledKeys(Pass pass) {
    WorkTables work = session.workTables();
    plan.add(
            Summary.countKeys(work, Count.DOUBLED, ApplySql.doubledKeys(sql(pass).target, work)),
            Receipts.ofFinding(Count.DOUBLED))
        .under(sql(pass).settings.plain.forWorkTables());
  }

  @Override
  public void searchForErased(ErasureSearch search) {
    HiveEraser.searchForAll(search, session, plan);
  }

  @Override
  public Map<String, Object> erasureStatus(boolean isReceipt) {
    return session.erasedFiles().status(isReceipt);
  }

  @Override
  public Reviewer reviewer(MergeOptions options, StoredColumns stored) {
    return new ReviewSql(options, stored, session, plan);
  }

  @Override
  public Eraser eraser(Erasure erasure) {
    return new HiveEraser(erasure, session, plan);
  }

  private PassSql sql(Pass pass) {
    return passes.computeIfAbsent(
        pass,
        unused ->
            new PassSql(
                pass,
                session.catalog(),
                session.server(),
                session.workTables(),
                listedPartitions(),
                new RunValues(false)));
  }

  /** Null if the script has made no list, or if that is too long. */
  private @Nullable Set<String> listedPartitions() {
    TableName list = session.workTables().partitions();
    WorkTables.Contents contents = session.contents();
    return contents.exists(list) && contents.rows(list) <= Findings.MOST_PARTITIONS
        ? contents.texts(list)
        : null;
  }
}
