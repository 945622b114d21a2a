package org.hivemerge.hive.sql;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.hivemerge.core.columns.StoredColumns;
import org.hivemerge.core.jobs.Pass;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.rules.NarrowRow;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.sidetables.EventTable;
import org.hivemerge.hive.client.Outlook;
import org.jspecify.annotations.Nullable;

/** The narrow rows that a {@link Pass} reads of the source, the target and its side tables. */
final class NarrowSql {
  /** The variable by which a written plan learns that its batch concerns all keys. */
  static final String TRUNCATES = "truncates";

  private final Pass pass;
  private final TargetSql target;
  private final KeySql key;
  private final @Nullable BatchSql batch;
  private final RunValues values;
  private final List<String> partitions;
  private final @Nullable String scope;

  /** Takes the conditions that confine the target to the batch's partitions. */
  NarrowSql(
      Pass pass,
      TargetSql target,
      @Nullable BatchSql batch,
      List<String> partitions,
      HiveServer server,
      RunValues values) {
    this.pass = pass;
    this.target = target;
    this.batch = batch;
    this.partitions = partitions;
    this.values = values;
    key = target.key;
    String predicate = batch == null ? null : pass.options.text(Option.SCOPE);
    // If ORC's filter cannot be switched off, only a function around the scope keeps it from there.
    boolean hidden =
        !pass.scopeColumns().stream().allMatch(Column::isPartition)
            && HiveSettings.isLockedOn(HiveSettings.ORC_FILTER, server);
    scope =
        predicate == null
            ? null
            : hidden ? "row_hash(" + predicate + ") = row_hash(true)" : "(" + predicate + ")";
  }

  /** Tells whether the edits can concern the memory, be it yet to be made. */
  boolean editsEvents() {
    return pass.readsEvents() || (batch != null && pass.events().isPresent());
  }

  /** Side tables know a key only by its digest. A written plan must honour later erasures too. */
  private boolean groupsByDigest() {
    return editsEvents() || pass.readsErased() || values.areVariables();
  }

  /** Takes the row's hash, and its packed values if the rule also fetches them. */
  SideSql source(String hash, @Nullable String packed) {
    BatchSql source = Objects.requireNonNull(batch);
    boolean isOrdered = pass.batch().get().isOrdered();
    return keyed(NarrowRow.Side.SOURCE, source::value, source.from())
        .with(RuleField.VERSION_HASH, hash)
        .withIf(source.canLose(), RuleField.LOSS, source::loss)
        .withIf(source.hasDeletes(), RuleField.DELETES, () -> "s.deletes")
        .withIf(isOrdered, RuleField.EVENT_ORDER, () -> "s.event_order")
        .withIf(isOrdered, RuleField.EVENT_TIME, () -> "s.event_time")
        .withIf(pass.stored.carried.exist(), RuleField.CELLS, source::cells)
        .withIf(
            target.partitions.haveText(),
            RuleField.PARTITION_NAME,
            () -> source.unlessDelete(target.partitions.fullName(source::valueOrNull)))
        .withIf(packed != null, RuleField.SOURCE_ROW, () -> String.valueOf(packed));
  }

  /** With picksKeys, a join leaves out the keys that the batch does not concern. */
  SideSql stored(boolean picksKeys, boolean namesPartitions) {
    StoredColumns columns = pass.stored;
    List<String> conditions = new ArrayList<>(target.versions.concernsRule());
    conditions.addAll(partitions);
    SideSql side =
        keyed(
            NarrowRow.Side.TARGET,
            ColumnNames::stored,
            target.from(),
            picksKeys
                ? "LEFT SEMI JOIN "
                    + Sql.subquery(keys(key::select), "b")
                    + " ON "
                    + key.joinsStored("b")
                : "",
            Sql.where(conditions));
    BiConsumer<RuleField, @Nullable Column> read =
        (field, column) -> {
          if (column != null) {
            side.with(field, ColumnNames.stored(column));
          }
        };
    read.accept(RuleField.CHECKED_HASH, columns.checkedHash);
    read.accept(RuleField.VERSION_FROM, columns.start);
    read.accept(RuleField.VERSION_TO, columns.end);
    read.accept(RuleField.VERSION_ID, columns.id);
    read.accept(RuleField.FLAG, columns.flag);
    return side.withIf(
            columns.hash != null || columns.hashesValues,
            RuleField.VERSION_HASH,
            target::storedHash)
        .withIf(
            columns.findsSharedIds,
            RuleField.SHARES_ID,
            () ->
                "count(*) OVER (PARTITION BY "
                    + ColumnNames.stored(Objects.requireNonNull(columns.id))
                    + ") > 1")
        .withIf(
            columns.carried.exist(),
            RuleField.CELLS,
            () -> new CellsSql(columns.carried, target).ofStored())
        .withIf(scope != null, RuleField.OUT_OF_SCOPE, () -> "IF(" + scope + ", false, true)")
        .withIf(
            namesPartitions && target.partitions.exist(),
            RuleField.PARTITION_NAME,
            () -> target.partitions.name(ColumnNames::stored));
  }

  Optional<SideSql> events(boolean picksKeys) {
    return pass.events()
        .filter(table -> table.isUsable() || values.areVariables())
        .map(
            table ->
                new SideSql(
                        NarrowRow.Side.EVENTS,
                        null,
                        values.of("events", new MemorySql(pass, target)::rows) + " m",
                        picksKeys
                            ? "LEFT SEMI JOIN "
                                + Sql.subquery(
                                    keys(value -> key.digest(value) + " AS key_digest"), "k")
                                + " ON "
                                + key.sameDigest("m.key_digest", "k.key_digest")
                            : "")
                    .with(RuleField.KEY_DIGEST, "m.key_digest")
                    .with(RuleField.VERSION_HASH, "m.event_hash")
                    .with(RuleField.EVENT_ORDER, "m.event_order")
                    .with(RuleField.EVENT_TIME, "m.event_time")
                    .with(RuleField.BATCH, "m.batch")
                    .withIf(
                        batch != null && table.holdsValues(),
                        RuleField.CELLS,
                        () -> "m." + EventTable.VALUES));
  }

  Optional<SideSql> erased() {
    return pass.erased()
        .filter(lists -> lists.hasLists() || values.areVariables())
        .map(
            lists ->
                new SideSql(
                        NarrowRow.Side.ERASED,
                        null,
                        values.of(
                            "erased_keys",
                            () ->
                                lists.hasLists()
                                    ? ErasedSql.from(lists, "x")
                                    : "(SELECT 'none' AS digest) x"))
                    .with(RuleField.KEY_DIGEST, "x.digest"));
  }

  private SideSql keyed(NarrowRow.Side side, Function<Column, String> value, String... from) {
    return new SideSql(side, value, from)
        .withIf(groupsByDigest(), RuleField.KEY_DIGEST, () -> key.digest(value));
  }

  /**
   * The keys that the batch concerns. The scope stands in a WHERE, so that Hive prunes partitions
   * by it.
   */
  private String keys(Function<Function<Column, String>, String> select) {
    BatchSql source = Objects.requireNonNull(batch);
    String ofSource = "SELECT " + select.apply(source::value) + " FROM " + source.from();
    boolean mayTruncate = values.areVariables() && pass.options.has(Option.TRUNCATE_WHEN);
    if (scope == null && !mayTruncate) {
      return ofSource;
    }
    List<String> covered =
        new ArrayList<>(Collections.singleton(scope == null ? Outlook.line(TRUNCATES) : scope));
    if (pass.options.isSnapshot() && !pass.options.isStack()) {
      covered.addAll(target.versions.outlastsBatch());
    } else if (pass.options.isStack() && !pass.options.restates()) {
      covered.addAll(target.versions.isOpen());
    }
    return Sql.lines(
        ofSource,
        "UNION ALL",
        "SELECT " + select.apply(ColumnNames::stored) + " FROM " + target.from(),
        Sql.where(covered));
  }
}
