package org.hivemerge.core.jobs;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.UnaryOperator;
import org.hivemerge.core.columns.Lookup;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.ledger.CommittedIds;
import org.hivemerge.core.ledger.StepField;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.record.JobEntry;
import org.hivemerge.core.record.JobEntry.Field;
import org.hivemerge.core.record.RestorePoint;
import org.hivemerge.core.record.TableRecord;
import org.hivemerge.core.rules.NarrowRow;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.core.sidetables.EventTable;
import org.hivemerge.core.sidetables.RejectedRows;
import org.hivemerge.core.sidetables.ReservedIds;
import org.hivemerge.core.sidetables.SideTableNames;
import org.hivemerge.core.sidetables.SideTableNames.Kind;
import org.jspecify.annotations.Nullable;

/**
 * Takes a target, its side tables and its record back to just before one of its jobs. That is a
 * write like any other, so the earlier versions stay, and a later restore can take it back.
 */
public final class RestoreJob extends Job {
  /** The argument that gives the job's number. */
  public static final String BEFORE = "before";

  /** What an engine must be able to do besides its {@link Pipeline}. */
  public interface Restorer {
    /**
     * Compares a table's whole rows with those of a version, or with none.
     *
     * @param side tells how a row names its key, because no row of an erased key may come back
     * @param mayAddRows false if no row at all may
     */
    Differences compare(
        TableSchema table, OptionalLong version, NarrowRow.Side side, boolean mayAddRows);

    /** Works as {@link Pipeline#findHighestIds} does, on this column of the target. */
    void findHighestIds(Column id, ReservedIds ids);

    void reserveIds(TableName ids, long highest);
  }

  /** The rows that only one of the two has. */
  public static final class Differences {
    private final long rowsToRemove;
    private final long rowsToRestore;
    private final Runnable write;

    public Differences(long rowsToRemove, long rowsToRestore, Runnable write) {
      this.rowsToRemove = rowsToRemove;
      this.rowsToRestore = rowsToRestore;
      this.write = write;
    }
  }

  private final Restorer restorer;
  private final String before;
  private final List<Differences> differences = new ArrayList<>();
  private @Nullable RestorePoint point;

  public RestoreJob(Session session, Pipeline pipeline, Restorer restorer, String before) {
    super(session, pipeline);
    this.restorer = restorer;
    this.before = before;
  }

  @Override
  public List<TableName> written() {
    if (!before.matches("\\d{1,18}")) {
      throw refusal(
          (before.isEmpty() ? "is not set" : "is " + Messages.quote(before))
              + ". Give the number of the first job to undo, as the table's history shows it");
    }
    return isDryRun() ? Collections.emptyList() : tables();
  }

  @Override
  public void open() {
    pipeline.requireWritable(session.target(), true, Collections.emptyList());
    if (!isDryRun()) {
      session.announce(JobEntry.Kind.RESTORE);
    }
    TableRecord record = session.openRecord().record();
    point =
        record.jobs().stream()
            .filter(job -> job.number(Field.NUMBER) == Long.parseLong(before))
            .map(job -> new RestorePoint(record, job))
            .findAny()
            .orElseThrow(
                () ->
                    refusal(
                        "is "
                            + before
                            + ", but the history of "
                            + session.target()
                            + " has no such job"));
    if (point().obstacle().isPresent()) {
      throw refusal(
          "is "
              + before
              + ", but that job of "
              + session.target()
              + " "
              + point().obstacle().get());
    }
    Map<TableName, CommittedIds> seen = new HashMap<>();
    tables()
        .forEach(
            table ->
                seen.put(
                    table,
                    session.catalog().find(table) == null
                        ? CommittedIds.NONE
                        : session.seenWrites(table)));
    session.commit.watchOnly(seen);
  }

  @Override
  public List<Phase> phases() {
    return Arrays.asList(
        new Phase("compare", this::compare),
        new Phase("apply", this::apply),
        Phase.afterCommit("bound", this::bound));
  }

  @Override
  public Result result() {
    Map<String, Object> counts = new LinkedHashMap<>();
    counts.put("undone_jobs", point().jobsToUndo());
    counts.put("removed_rows", differences.get(0).rowsToRemove);
    counts.put("restored_rows", differences.get(0).rowsToRestore);
    return Result.of(counts);
  }

  @Override
  public void finish() {
    session.record().restore(point().trust());
    session.record().finish(session.ownWrites(), point()::applyTo);
  }

  @Override
  public Refusal refused(Refusal refusal) {
    return refusal.code() == ErrorCode.MERGE_VERSION_GONE
        ? refusal.followedBy(
            "The column "
                + HistoryJob.RESTORABLE
                + " of its history shows which jobs a restore can still reach.")
        : refusal;
  }

  /**
   * An erasure by a predicate also removes rejected rows without a key, and keeps no list of those.
   */
  private String compare() {
    // Only a known format says where a side table's rows have their keys.
    EventTable.of(session.catalog(), target());
    RejectedRows.of(session.catalog(), target());
    differences.add(
        restorer.compare(target(), point().versionOfTarget(), NarrowRow.Side.TARGET, true));
    session
        .sideTables()
        .restored()
        .forEach(
            (kind, side) -> {
              differences.add(
                  restorer.compare(
                      side,
                      point().versionOf(kind, side),
                      kind == Kind.EVENTS ? NarrowRow.Side.EVENTS : NarrowRow.Side.REJECTED,
                      kind == Kind.EVENTS || !point().precedesErasure()));
            });
    return "Comparing " + session.target() + " with how it stood before job " + point().number();
  }

  /**
   * Where tables commit in turn, the target's write comes first, because it makes merges wait for a
   * rerun.
   */
  private String apply() {
    if (isDryRun()) {
      return "Dry run: nothing is written";
    }
    Differences ofTarget = differences.get(0);
    session
        .record()
        .describe(
            line ->
                line.with(Field.BEFORE, point().number())
                    .with(Field.BATCH, "before job " + point().number())
                    .withCount(StepField.INSERTED, ofTarget.rowsToRestore)
                    .withCount(StepField.DELETED, ofTarget.rowsToRemove));
    session.record().start(UnaryOperator.identity());
    idColumn().ifPresent(this::reserveIds);
    differences.stream()
        .filter(table -> table.rowsToRemove + table.rowsToRestore > 0)
        .forEach(table -> table.write.run());
    return "Taking " + session.target() + " back";
  }

  /** No id may be given again once its row has gone. */
  private void reserveIds(Column id) {
    ReservedIds ids = new ReservedIds(session.catalog(), target());
    restorer.findHighestIds(id, ids);
    reserve(ids, highest -> restorer.reserveIds(ids.name(), highest));
  }

  /** A bound that was raised since would refuse the undone batches. */
  private String bound() {
    TableSchema memory = session.sideTables().restored().get(Kind.EVENTS);
    String earlier = point().oldestEvent();
    if (!isDryRun()
        && memory != null
        && !memory.properties().getOrDefault(EventTable.OLDEST_EVENT, "").equals(earlier)) {
      pipeline.setProperties(
          memory.name(), Collections.singletonMap(EventTable.OLDEST_EVENT, earlier));
    }
    return "";
  }

  /**
   * The erased keys are among them, because an erasure must not come between the comparison and the
   * write.
   */
  private List<TableName> tables() {
    SideTableNames names = session.sideTables();
    List<TableName> tables =
        new ArrayList<>(Arrays.asList(session.target(), names.usual(Kind.ERASED)));
    names.restored().values().forEach(side -> tables.add(side.name()));
    idColumn().ifPresent(id -> tables.add(names.of(Kind.IDS)));
    return tables;
  }

  private Optional<Column> idColumn() {
    return session.record().record().meaning().columns(Option.VERSION_ID).stream()
        .findAny()
        .map(target()::column);
  }

  private TableSchema target() {
    return Lookup.writableTarget(session.catalog(), session.target());
  }

  private boolean isDryRun() {
    return session.outline().get().isDryRun();
  }

  private RestorePoint point() {
    return Objects.requireNonNull(point);
  }

  private static Refusal refusal(String detail) {
    return Refusal.of(ErrorCode.MERGE_BAD_OPTION, BEFORE + " " + detail + ".");
  }
}
