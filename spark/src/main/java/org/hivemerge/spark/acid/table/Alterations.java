package org.hivemerge.spark.acid.table;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.catalog.TableChange;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.spark.acid.metastore.ConnectorOptions;
import org.hivemerge.spark.acid.metastore.HiveTable;
import org.hivemerge.spark.acid.metastore.Locks.Mode;
import org.hivemerge.spark.acid.metastore.Metastore;
import org.hivemerge.spark.acid.metastore.TableEdit;
import org.hivemerge.spark.acid.plans.CachedPlans;
import org.hivemerge.spark.acid.transaction.AcidTransaction;
import org.hivemerge.spark.acid.transaction.Intent;
import org.jspecify.annotations.Nullable;

/** ALTER TABLE, under the locks that Hive's statement takes. */
public final class Alterations {
  /** The properties that say what the stored files are, and where. */
  private static final String OF_THE_FILES =
      "(?i)transactional|transactional_properties|bucketing_version|external|location|provider|owner";

  private final ConnectorOptions settings;
  private final Metastore metastore;
  private final HiveTable table;

  public Alterations(ConnectorOptions settings, HiveTable table) {
    this.settings = settings;
    this.table = table;
    metastore = settings.metastore();
    table.requireChangeable();
  }

  public void alter(TableChange... changes) {
    List<Consumer<TableEdit>> edits =
        Arrays.stream(changes).map(this::editOf).collect(Collectors.toList());
    Intent intent;
    if (Arrays.stream(changes).anyMatch(TableChange.ColumnChange.class::isInstance)) {
      intent = asWrite();
    } else {
      intent =
          Intent.toRedefine(
              table,
              Arrays.stream(changes).allMatch(TableChange.SetProperty.class::isInstance)
                  ? Mode.SHARED
                  : Mode.EXCLUSIVE);
    }
    under(intent, transaction -> edit(edit -> edits.forEach(each -> each.accept(edit))));
  }

  /** The table lists its side tables first, so that they stay its own. */
  public void renameTo(TableName name) {
    under(
        Intent.toRedefine(table, Mode.EXCLUSIVE),
        transaction -> {
          Map<String, String> sideTables =
              metastore.tables().sideTablesOf(table.name()).missingNote(false, false);
          edit(
              edit -> {
                sideTables.forEach(edit::setProperty);
                edit.renameTo(name);
              });
        });
  }

  void addPartitions(Set<String> names) {
    under(
        Intent.toRedefine(table, Mode.SHARED),
        transaction -> {
          names.forEach(
              name -> new Definitions(settings).requireNoFiles(table.location() + "/" + name));
          metastore.partitions().addMissing(table, names);
        });
  }

  void dropPartitions(Predicate<String> isDropped, boolean purges) {
    under(
        asWrite(),
        transaction -> {
          Set<String> names =
              metastore.partitions().names(table).stream()
                  .filter(isDropped)
                  .collect(Collectors.toSet());
          if (!metastore.isHive3()) {
            transaction.declareWrite(table, names, names);
          }
          metastore.partitions().drop(table, names, purges);
        });
  }

  /** Hive 4 gives the change a write id, which tells its caches and the table's record of it. */
  private Intent asWrite() {
    return metastore.isHive3() ? Intent.toRedefine(table, Mode.EXCLUSIVE) : Intent.toReplace(table);
  }

  private void under(Intent intent, Consumer<AcidTransaction> change) {
    AcidTransaction transaction = intent.begin(settings);
    try {
      change.accept(transaction);
      transaction.commit();
    } finally {
      transaction.end();
    }
    CachedPlans.refresh(SparkSession.active(), metastore, table.name());
  }

  private void edit(Consumer<TableEdit> changes) {
    metastore.tables().alter(table.name(), changes.andThen(edit -> edit.signAs(metastore.user())));
  }

  private Consumer<TableEdit> editOf(TableChange change) {
    if (change instanceof TableChange.ColumnChange) {
      return new ColumnChanges(table, settings).of((TableChange.ColumnChange) change);
    }
    if (change instanceof TableChange.SetProperty) {
      TableChange.SetProperty set = (TableChange.SetProperty) change;
      requireFree(set.property(), set.value());
      return edit -> edit.setProperty(set.property(), set.value());
    }
    if (change instanceof TableChange.RemoveProperty) {
      String name = ((TableChange.RemoveProperty) change).property();
      requireFree(name, null);
      return edit -> edit.removeProperty(name);
    }
    throw Definitions.leftToHive("alter " + table + " in that way");
  }

  private void requireFree(String property, @Nullable String value) {
    if (property.matches(OF_THE_FILES)
        && !Objects.equals(value, table.properties().get(property))) {
      throw Definitions.leftToHive("change the property " + property + " of " + table);
    }
  }
}
