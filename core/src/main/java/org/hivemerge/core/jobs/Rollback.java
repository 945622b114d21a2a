package org.hivemerge.core.jobs;

import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.hivemerge.core.columns.History;
import org.hivemerge.core.columns.Lookup;
import org.hivemerge.core.columns.StoredColumns;
import org.hivemerge.core.columns.Target;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.findings.Findings;
import org.hivemerge.core.findings.RuleName;
import org.hivemerge.core.findings.Undoable;
import org.hivemerge.core.ledger.Rollbacks;
import org.hivemerge.core.ledger.StepField;
import org.hivemerge.core.options.AsOf;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.record.BatchTime;
import org.hivemerge.core.record.Meaning;
import org.hivemerge.core.record.RecordedJob;
import org.hivemerge.core.rules.RollbackRule;
import org.hivemerge.core.schema.Catalog;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.sidetables.ErasedKeys;
import org.hivemerge.core.sidetables.EventTable;
import org.hivemerge.core.sidetables.ReservedIds;
import org.jspecify.annotations.Nullable;

/**
 * Takes a type 2 table back to how it stood before a time. The versions that started since are
 * removed, those that ended since are reopened, and the events from then on are forgotten.
 */
final class Rollback {
  private static final int FAR_OFF_YEARS = 10;

  final Pass pass;
  final EventTable events;

  private final MergeOptions options;
  private final Period period;
  private final Target target;
  private final ErasedKeys erased;
  private final @Nullable ReservedIds ids;

  /** Throws a {@link Refusal} if the options do not fit the tables. */
  Rollback(MergeOptions options, Catalog catalog) {
    this.options = options;
    period =
        new Period(
            options,
            Lookup.writableTarget(catalog, options.target()),
            "Restore it from Spark instead, by a job of its history. Or merge the right rows over the bad ones, as a snapshot if keys must go.");
    target = period.target();
    erased = new ErasedKeys(catalog, target.table()).requireKey(target.key());
    events = new EventTable(catalog, target);
    ids = target.versionId() == null ? null : new ReservedIds(catalog, target.table());
    options.requireTimesKeptBy(catalog.storedTimes());
    events.requireRewindable(period.since());
    requireKnownArrivals();
    pass =
        new Pass(
            RuleName.ROLLBACK,
            options,
            StoredColumns.ofRollback(target),
            none -> RollbackRule.describe(target, period.since(), farOff()));
    pass.events = events;
    pass.erased = erased;
  }

  /** Empty unless the target has version ids. */
  Optional<ReservedIds> ids() {
    return Optional.ofNullable(ids);
  }

  /**
   * Tells whether only the memory knows when a key came, because its first version starts early.
   */
  private boolean backdatesKeys() {
    return target.history().firstFrom().isPresent();
  }

  /** Without open_end, an end after this day shows that the option was left out by mistake. */
  private Optional<AsOf> farOff() {
    History history = target.history();
    if (history.openEnd().isPresent() || !history.time().type().isTime()) {
      return Optional.empty();
    }
    LocalDate today = options.start().atOffset(ZoneOffset.UTC).toLocalDate();
    return Optional.of(AsOf.parse(Option.OPEN_END, today.plusYears(FAR_OFF_YEARS).toString()));
  }

  /** The tables that nobody else may write meanwhile, and whether each exists yet. */
  Map<TableName, Boolean> watched() {
    Map<TableName, Boolean> watched = new LinkedHashMap<>();
    watched.put(options.target(), true);
    watched.put(erased.name(), erased.exists());
    if (events.isUsable()) {
      watched.put(events.name(), true);
    }
    ids().ifPresent(table -> watched.put(table.name(), table.exists()));
    return watched;
  }

  void requireNoProblem(Findings findings) {
    if (findings.keys(Undoable.FAR_OFF_KEYS) > 0) {
      throw Option.OPEN_END.refuse(
          String.format(
              "is not set, but %s has %s with an end that is over %d years away. Set it to the end of the open versions.",
              options.target(),
              Messages.count(findings.keys(Undoable.FAR_OFF_KEYS), "key"),
              FAR_OFF_YEARS));
    }
    if (findings.keys(Undoable.TANGLED_KEYS) > 0) {
      throw Refusal.of(
          ErrorCode.MERGE_BAD_TARGET,
          String.format(
              "%s has %s whose versions overlap just before %s, and would all be open afterwards. Find them with a check, and correct them.",
              options.target(),
              Messages.count(findings.keys(Undoable.TANGLED_KEYS), "key"),
              sinceText()));
    }
  }

  /**
   * The property that the target gets before anything is taken back, so that no token skips the
   * reload.
   */
  Map<String, String> note() {
    return Collections.singletonMap(Rollbacks.propertyFor(options.start()), sinceText());
  }

  /**
   * Refuses options that are not those of the merges. Leaving first_from out takes a clear none.
   */
  void requireFitting(Meaning meaning) {
    Set<Option> compared = EnumSet.copyOf(Meaning.OF_HISTORY);
    if (options.given().explicit().containsKey(Option.FIRST_FROM) && !backdatesKeys()) {
      compared.remove(Option.FIRST_FROM);
    }
    meaning.require(options, compared, "Give the rollback the options of the merges.");
  }

  /** From now on, merges wait until this rollback or another has finished. */
  void start(RecordedJob job, Findings findings) {
    job.describe(
        line ->
            time()
                .markOn(line)
                .withCount(StepField.UPDATED, findings.keys(Undoable.REOPENED_ROWS))
                .withCount(StepField.DELETED, findings.keys(Undoable.REMOVED_ROWS)));
    job.start(UnaryOperator.identity());
  }

  /** The merges from its time on hinder no batch any more. */
  void finish(RecordedJob job, long ownWrites) {
    job.listSideTables(false, false);
    job.finish(ownWrites, record -> record.replaceJobs(time()::undoing));
  }

  String sinceText() {
    return period.textOf(period.since());
  }

  private BatchTime time() {
    return BatchTime.at(target.history().plain(period.since()), options);
  }

  /** A key that came since must go, and some tables do not say when a key came. */
  private void requireKnownArrivals() {
    if (!target.history().storesStart()) {
      throw Refusal.of(
          ErrorCode.MERGE_BAD_TARGET,
          options.target()
              + " stores no starts, and so does not say which keys came since "
              + sinceText()
              + ". Name its "
              + Option.VALID_FROM
              + ", or merge the right rows with the bad batch's "
              + Option.AS_OF
              + ".");
    }
    if (backdatesKeys() && !events.isUsable()) {
      throw Option.FIRST_FROM.refuse(
          "hides which keys of "
              + options.target()
              + " came since "
              + sinceText()
              + ". Set it to none for the rollback, and those keys keep their first version. Then delete any that must go.");
    }
  }
}
