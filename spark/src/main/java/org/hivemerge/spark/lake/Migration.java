package org.hivemerge.spark.lake;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.ledger.CommittedIds;
import org.hivemerge.core.ledger.Rollbacks;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.record.MovedRecord;
import org.hivemerge.core.record.TableRecord;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.core.sidetables.SideTableNames;
import org.hivemerge.core.sidetables.SideTableNames.Kind;
import org.hivemerge.spark.store.CopiedPartition;
import org.hivemerge.spark.store.Original;
import org.hivemerge.spark.store.SparkErrors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Copies a transactional table to Iceberg, with its options, its side tables and its record. */
final class Migration {
  /** While the copy has it, it may lack its erased keys or its events. */
  private static final String UNFINISHED = "hive_merge.migration_unfinished";

  private static final Logger LOG = LoggerFactory.getLogger(Migration.class);

  private final LakeStore store;
  private final LakeCatalog catalog;
  private final TableCopy target;
  private final MovedRecord record;
  private final Map<Kind, TableCopy> sideTables = new EnumMap<>(Kind.class);

  /** Refuses what it could not copy. */
  Migration(LakeStore store, Original original) {
    this.store = store;
    catalog = store.catalog;
    TableSchema from = Objects.requireNonNull(original.directory().peek(original.name()));
    if (!catalog.makesIcebergTables()) {
      throw Option.TARGET.refuse(
          "is " + store.target + ", but must lie in one of Iceberg's catalogs.");
    }
    target = new TableCopy(catalog, store.target, original, from);
    record = new MovedRecord(original.record(), from, original.writes(from.name()));
    new SideTableNames(original.directory(), from)
        .toCopy()
        .forEach(
            (kind, side) ->
                sideTables.put(kind, new TableCopy(catalog, nameOf(kind), original, side)));
    for (String column : original.columnsWithDefault()) {
      if (record.meaning().columns(Option.IGNORE).contains(column)) {
        throw Refusal.of(
            ErrorCode.MERGE_UNSUPPORTED,
            "Merges leave the column "
                + Messages.quote(column)
                + " of "
                + from
                + " to its default, which the copy cannot hold. Drop that default first.");
      }
      LOG.warn("The copy lacks the default of the column {} of {}.", Messages.quote(column), from);
    }
  }

  static void requireFinished(TableState table) {
    if (table.table.properties().containsKey(UNFINISHED)) {
      throw Refusal.of(
          ErrorCode.MERGE_CONFLICT,
          "The migration to "
              + table.name
              + " has not finished. Call migrate again, or drop that table.");
    }
  }

  List<CopiedPartition> compare() {
    return forAll(TableCopy::compare);
  }

  List<CopiedPartition> run(boolean verifies) {
    if (target.exists()) {
      if (MovedRecord.hasOwnJobs(TableRecord.read(store.recordOf(target.name), copy()))) {
        throw Refusal.of(
            ErrorCode.MERGE_CONFLICT,
            "Jobs have run on "
                + target.name
                + " since it was copied, and a further migration would undo them. Go on with that table.");
      }
      catalog.setProperties(target.name, Collections.singletonMap(UNFINISHED, "true"));
      return update(verifies);
    }
    target.create(Collections.singletonMap(UNFINISHED, "true"));
    try {
      return update(verifies);
    } catch (Exception failure) {
      if (SparkErrors.refusalIn(failure)
          .filter(refusal -> refusal.code() == ErrorCode.MERGE_LOSSY_VALUE)
          .isPresent()) {
        Stream.concat(sideTables.values().stream(), Stream.of(target))
            .forEach(table -> catalog.drop(table.name));
      }
      throw failure;
    }
  }

  private List<CopiedPartition> update(boolean verifies) {
    store.notePlaces();
    TableSchema before = copy();
    for (Kind kind : Kind.values()) {
      TableCopy side = sideTables.get(kind);
      TableSchema stored = catalog.peek(nameOf(kind));
      if (side != null) {
        Map<String, String> properties = SideTableNames.propertiesOfCopy(side.from, before);
        if (stored == null) {
          side.create(properties);
        } else {
          catalog.setProperties(
              side.name, changes(stored.properties(), properties, SideTableNames::isCopied));
        }
      } else if (stored != null && !TableCopy.progressIn(stored.properties()).isEmpty()) {
        catalog.drop(stored.name());
      }
    }
    List<CopiedPartition> compared =
        forAll(
            table ->
                table.update(
                    table.equals(target)
                        ? record.meaning().columns(Option.KEY)
                        : Collections.emptyList(),
                    verifies));
    store.notePlaces();
    TableSchema copy = copy();
    CommittedIds writes = store.log.writes(target.name);
    store.recordOf(target.name).update(earlier -> record.textFor(copy, writes));
    Map<String, @Nullable String> last =
        changes(copy.properties(), target.from.properties(), Migration::isCarriedOver);
    last.putAll(new SideTableNames(catalog, copy).missingNote(false, true));
    last.put(UNFINISHED, null);
    catalog.setProperties(target.name, last);
    return compared;
  }

  private List<CopiedPartition> forAll(Function<TableCopy, List<CopiedPartition>> work) {
    List<TableCopy> tables = new ArrayList<>(sideTables.values());
    tables.add(0, target);
    try {
      return tables.stream().map(work).flatMap(List::stream).collect(Collectors.toList());
    } finally {
      tables.forEach(TableCopy::release);
    }
  }

  private static boolean isCarriedOver(String property) {
    return property.startsWith(Option.PREFIX)
        || Rollbacks.isProperty(property)
        || property.equals(TableCatalog.PROP_COMMENT);
  }

  /** Among the properties that are carried over, those to set, and null for those to remove. */
  private static Map<String, @Nullable String> changes(
      Map<String, String> stored, Map<String, String> wanted, Predicate<String> isCarried) {
    Map<String, @Nullable String> changes = new HashMap<>();
    Stream.concat(stored.keySet().stream(), wanted.keySet().stream())
        .filter(name -> isCarried.test(name) && !Objects.equals(stored.get(name), wanted.get(name)))
        .forEach(name -> changes.put(name, wanted.get(name)));
    return changes;
  }

  private TableName nameOf(Kind kind) {
    return kind.nameFor(store.target);
  }

  private TableSchema copy() {
    return LakeSchemas.of(target.name, catalog.get(target.name));
  }
}
