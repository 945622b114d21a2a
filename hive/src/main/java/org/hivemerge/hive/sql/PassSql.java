package org.hivemerge.hive.sql;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.hivemerge.core.commit.Write;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.findings.Count;
import org.hivemerge.core.findings.EditKind;
import org.hivemerge.core.findings.Findings;
import org.hivemerge.core.findings.RuleName;
import org.hivemerge.core.jobs.NewRows;
import org.hivemerge.core.jobs.Pass;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.rules.Milestones;
import org.hivemerge.core.schema.Catalog;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.schema.TableName;
import org.jspecify.annotations.Nullable;

/** The statements of one {@link Pass}, from the copy of its source to the write of its target. */
final class PassSql {
  /**
   * The columns of an edit after its kind. Any others follow, then the key, and then the values.
   */
  private static final List<RuleField> EDIT =
      Collections.unmodifiableList(
          Arrays.asList(
              RuleField.JOINS,
              RuleField.VERSION_HASH,
              RuleField.VERSION_FROM,
              RuleField.VERSION_TO,
              RuleField.NEXT_FROM,
              RuleField.NEXT_TO,
              RuleField.IS_OPEN,
              RuleField.KEEPS_STORED));

  final TargetSql target;
  final PassSettings settings;
  final @Nullable BatchSql batch;
  private final Pass pass;
  private final Catalog catalog;
  private final HiveServer server;
  private final WorkTables work;
  private final RunValues values;
  private final boolean takesShortcuts;
  private final @Nullable FixedPartitionsSql fixed;
  private final List<String> partitions;
  private final NarrowSql narrow;

  /** Takes the rows of {@link WorkTables#partitions}, or null if all partitions are read. */
  PassSql(
      Pass pass,
      Catalog catalog,
      HiveServer server,
      WorkTables work,
      @Nullable Set<String> listed,
      RunValues values) {
    this.pass = pass;
    this.catalog = catalog;
    this.server = server;
    this.work = work;
    this.values = values;
    target = new TargetSql(pass.stored, catalog, server, values);
    batch = pass.batch().isPresent() ? new BatchSql(pass, target, work, server) : null;
    // A written plan must suit a batch of any size.
    takesShortcuts = batch != null && !values.areVariables() && server.optimizesMerge();
    fixed =
        batch == null ? null : new FixedPartitionsSql(pass.batch().get(), target, batch, listed);
    partitions = fixed == null ? Collections.emptyList() : fixed.conditions();
    narrow = new NarrowSql(pass, target, batch, partitions, server, values);
    settings = new PassSettings(pass, batch == null ? null : batch.table, server, takesShortcuts);
  }

  /**
   * Copies the source in the target's types, unless it can be read in place, and may list its
   * partitions.
   */
  void readSource(PhasePlan plan) {
    if (HiveSettings.disablesGuards(server)) {
      throw Refusal.of(
          ErrorCode.MERGE_BAD_SERVER,
          HiveSettings.SWALLOWS_ERRORS
              + " is locked at true, so a merge could not stop when another writer changes the same rows. Ask the administrator to unlock it.");
    }
    if (Objects.requireNonNull(batch).isCopied) {
      plan.copy(batch.table, batch.copy());
    }
    if (takesShortcuts) {
      Objects.requireNonNull(fixed).list(work).ifPresent(plan::add);
    }
    plan.under(settings.plain.forCasts());
  }

  /** A written plan must honour later truncations too. */
  void listMilestones(PhasePlan plan) {
    Optional<String> memory =
        pass.events()
            .filter(table -> table.holdsTruncations() || values.areVariables())
            .map(table -> values.of("events", new MemorySql(pass, target)::rows));
    plan.copy(
            work.milestones(),
            MilestonesSql.list(pass.options, Objects.requireNonNull(batch), memory))
        .under(settings.forNarrowRows());
  }

  /**
   * Copies the sides that need joins of their own. Hive spends a Tez counter on each operator, and
   * a stock server fails a job with more than 120, which one statement with all these joins would
   * be.
   */
  void gather(PhasePlan plan, Milestones listed) {
    if (picksKeys(listed)) {
      List<SideSql> sides = new ArrayList<>();
      Optional<SideSql> events = narrow.events(true);
      if (events.isPresent() || narrow.erased().isPresent() || pass.options.has(Option.SCOPE)) {
        sides.add(narrow.stored(true, takesShortcuts));
      }
      events.ifPresent(sides::add);
      sides.forEach(side -> plan.copy(work.gathered(side.side), side.select(target.key.columns)));
    }

    plan.under(settings.forNarrowRows());
  }

  /** Takes the SQL of the rule's text, and a test of which work tables are there. */
  void compare(PhasePlan plan, String rule, Milestones listed, Predicate<TableName> exists) {
    if (!exists.test(work.summary())) {
      plan.add(Summary.create(work), Receipts.ofWorkTable(work.summary()));
    }
    boolean folds = takesShortcuts && settings.scans().isTinyBatch() && FoldedSql.suits(pass);
    String results =
        RuleSql.from(
            rule, sides(folds, picksKeys(listed), exists), target.key.columns, this::typeOf);
    plan.under(settings.forNarrowRows());
    if (pass.name != RuleName.MERGE && pass.name != RuleName.ROLLBACK) {
      plan.add(Sql.lines(results, RuleSql.insertTotals(work)), Receipts.ofFinding(pass.name));
      return;
    }
    List<Column> fetched = folds ? FetchSql.widening(pass.target) : Collections.emptyList();
    List<EditKind> edits = new ArrayList<>(WorkTables.NARROW_EDITS);
    List<String> ofEdits = selected(EDIT);
    if (folds) {
      edits.add(EditKind.ADD);
      ofEdits.addAll(FoldedSql.unpacked(fetched));
    }
    plan.add(create(work.wanted(), ofWanted(), Collections.emptyList()))
        .add(create(work.edits(), EDIT, fetched))
        .add(
            Sql.lines(
                results,
                RuleSql.insertEdits(work.wanted(), selected(ofWanted()), WorkTables.WANTED),
                RuleSql.insertEdits(work.edits(), ofEdits, edits),
                RuleSql.insertTotals(work)),
            Receipts.ofEdits(pass.name));
  }

  /** Takes the SQL of the highest version id that is taken. */
  void fetch(PhasePlan plan, NewRows rows, Findings findings, Supplier<String> highestId) {
    FetchSql sql = new FetchSql(pass, rows, target, batch, partitions, work, highestId);
    boolean wasFolded = findings.has(Count.FOLDED_FETCH);
    List<Column> widening = FetchSql.widening(pass.target);
    if (!wasFolded && !widening.isEmpty()) {
      plan.add(sql.widenEdits(widening));
    }
    if (!wasFolded && findings.keys(EditKind.ADD) > 0) {
      plan.add(sql.fromSource(findings.fetchMeetsCopies()), Receipts.ofEdits(Count.FETCHED));
    }
    if (findings.keys(EditKind.COPY) > 0) {
      plan.add(sql.fromTarget(), Receipts.ofEdits(Count.FETCHED));
    }
    plan.under(settings.forFetch());
  }

  void apply(PhasePlan plan, NewRows rows, Findings findings) {
    Shortcuts shortcuts =
        new Shortcuts(
            target,
            findings,
            takesShortcuts,
            work.edits(),
            () -> settings.scans().isTinyTarget(),
            server);
    plan.write(
            new ApplySql(pass, rows, target, work, catalog, values).apply(findings, shortcuts),
            Write.Kind.TARGET,
            pass.options.target(),
            true)
        .under(settings.forWrite(findings, shortcuts));
  }

  private List<SideSql> sides(boolean folds, boolean picksKeys, Predicate<TableName> exists) {
    List<SideSql> sides = new ArrayList<>();
    if (batch != null) {
      sides.add(
          narrow.source(
              Objects.requireNonNull(fixed).guarded(batch.hashOrDelete()),
              folds ? FoldedSql.packed(pass, batch) : null));
    }
    sides.add(narrow.stored(picksKeys, takesShortcuts));
    narrow.events(false).ifPresent(sides::add);
    narrow.erased().ifPresent(sides::add);
    sides.replaceAll(
        side ->
            batch != null && exists.test(work.gathered(side.side))
                ? side.readFrom(work.gathered(side.side))
                : side);
    return sides;
  }

  /**
   * False if all keys are concerned, or if it would cost more to pick the batch's than to shuffle
   * all.
   */
  private boolean picksKeys(Milestones listed) {
    if (batch == null || pass.concernsOtherKeys(listed)) {
      return batch != null && pass.options.has(Option.SCOPE);
    }
    return values.areVariables() || !settings.scans().shufflesAllKeys();
  }

  private List<RuleField> ofWanted() {
    List<RuleField> fields = new ArrayList<>(EDIT);
    Collections.addAll(fields, RuleField.EVENT_ORDER, RuleField.VERSION_ID, RuleField.CELLS);
    if (narrow.editsEvents()) {
      Collections.addAll(fields, RuleField.EVENT_TIME, RuleField.KEY_DIGEST);
    }
    return fields;
  }

  private List<String> selected(List<RuleField> fields) {
    List<String> selected = Sql.each(fields, RuleField::label);
    selected.add(target.key.stagedNames());
    return selected;
  }

  private String create(TableName table, List<RuleField> fields, List<Column> afterKey) {
    List<Column> columns = new ArrayList<>(target.key.columns);
    columns.addAll(afterKey);
    return Sql.temporaryTable(
        table,
        "edit STRING, " + Sql.list(fields, field -> field + " " + typeOf(field)),
        Sql.list(columns, ColumnNames::stagedDefinition));
  }

  private ColumnType typeOf(RuleField field) {
    return field.type(target.versions.type(), pass.target.timeType());
  }
}
