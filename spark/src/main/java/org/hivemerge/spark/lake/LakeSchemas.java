package org.hivemerge.spark.lake;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.types.StructField;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.core.sidetables.SideTableNames;
import org.hivemerge.core.text.Form;
import org.hivemerge.spark.lake.table.LakeTable;
import org.hivemerge.spark.values.SparkTypes;

/** Describes a {@link LakeTable} to the rules. */
final class LakeSchemas {
  /** The ids of all columns that the target has had, in their lasting order. */
  private static final String PLACES = "hive_merge.columns";

  private static final int ID_BITS = 58;

  private LakeSchemas() {}

  /** No column counts as a partition column, because both formats lay the rows out themselves. */
  static TableSchema of(TableName name, LakeTable table) {
    Map<String, Column> byId = new LinkedHashMap<>();
    for (StructField field : table.columns().fields()) {
      byId.put(Form.encode(table.idOf(field)), SparkTypes.columnOf(field));
    }
    return new TableSchema(
        name,
        TableSchema.Kind.WRITABLE,
        new ArrayList<>(byId.values()),
        placesOf(table).stream()
            .map(id -> byId.getOrDefault(id, Column.dropped()))
            .collect(Collectors.toList()),
        new HashMap<>(table.properties()),
        createdAt(table));
  }

  /** The property that holds each column to its place, unless the table has it. */
  static Map<String, String> missingPlaces(LakeTable table) {
    String places = String.join(",", placesOf(table));
    return places.equals(table.properties().get(PLACES))
        ? Collections.emptyMap()
        : Collections.singletonMap(PLACES, places);
  }

  /** The first order is that of Hive, so that a row has the same hash in either kind of table. */
  private static Set<String> placesOf(LakeTable table) {
    Set<String> ids = new LinkedHashSet<>();
    Collections.addAll(ids, table.properties().getOrDefault(PLACES, "").split(",", -1));
    ids.remove("");
    Stream.of(table.columns().fields())
        .sorted(Comparator.comparing(field -> !table.isPartition(field)))
        .forEachOrdered(field -> ids.add(Form.encode(table.idOf(field))));
    return ids;
  }

  /**
   * Iceberg does not say when a table was made, so its id stands in. A side table that seemed
   * younger than a target could pass for the copy of its own, and so none does.
   */
  private static long createdAt(LakeTable table) {
    long bits =
        UUID.nameUUIDFromBytes(table.id().getBytes(StandardCharsets.UTF_8)).getMostSignificantBits()
            >>> (Long.SIZE - ID_BITS);
    return SideTableNames.isSideTable(table.properties()) ? bits : bits + (1L << ID_BITS);
  }
}
