package org.hivemerge.spark.acid;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.sidetables.Definition;
import org.hivemerge.core.sidetables.EventMemory;
import org.hivemerge.spark.acid.metastore.ConnectorOptions;
import org.hivemerge.spark.acid.metastore.HiveColumn;
import org.hivemerge.spark.acid.metastore.NewTable;
import org.hivemerge.spark.acid.metastore.Tables;

/** Makes side tables, and brings the memory of events up to date. The caller holds their leases. */
public final class SideTables {
  private final Tables tables;

  public SideTables(ConnectorOptions settings) {
    tables = settings.metastore().tables();
  }

  public void create(Definition side) {
    NewTable design =
        new NewTable(
            side.name(),
            side.columns().stream().map(HiveColumn::of).collect(Collectors.toList()),
            Collections.emptyList());
    side.properties().forEach(design::setProperty);
    design.setProperty("comment", side.comment());
    // Hive creates a side table before it asks for the lease, and perhaps for other options.
    if (!tables.create(design)) {
      throw new Refusal(
          ErrorCode.MERGE_CONFLICT,
          side.name()
              + " was created during the merge, and nothing was written. Run the merge again.");
    }
  }

  /** No alteration can commit with the rows. None does harm if the merge then fails. */
  public void prepare(EventMemory memory, boolean prunes) {
    Map<String, String> properties = new HashMap<>();
    List<HiveColumn> added = new ArrayList<>();
    if (memory.isStale()) {
      tables.drop(memory.name(), Tables.Files.PURGE);
    }
    if (!memory.isUsable()) {
      create(memory.definition());
    } else if (memory.holdsValues()
        && !(memory.hasFormatWithValues() && memory.hasValuesColumn())) {
      properties.putAll(EventMemory.formatWithValues());
      if (!memory.hasValuesColumn()) {
        added.add(HiveColumn.of(EventMemory.VALUES));
      }
    }
    if (prunes && (memory.lacksItsBound() || !memory.isUsable())) {
      properties.putAll(memory.bound());
    }
    if (!properties.isEmpty()) {
      tables.alter(memory.name(), added, properties);
    }
  }
}
