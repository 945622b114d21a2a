package org.hivemerge.spark.jobs;

import java.io.Serializable;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.apache.spark.sql.types.StructType;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.Catalog;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.schema.StoredTimes;
import org.hivemerge.spark.values.ValueType;

/** The columns of the source's rows as they are read. The answers of the markers follow them. */
final class SourceLayout implements Serializable {
  private static final long serialVersionUID = 1L;

  final ArrayList<Column> columns;
  final ArrayList<Option> markers;
  final StructType schema;
  final ZoneId zone;
  final StoredTimes storedTimes;
  final String nullPartition;
  final boolean printsScale;

  /** Takes the zone of the session, and whether Hive prints a DECIMAL with its whole scale. */
  SourceLayout(
      List<Column> columns,
      Collection<Option> markers,
      StructType schema,
      ZoneId zone,
      Catalog tables,
      boolean printsScale) {
    storedTimes = tables.storedTimes();
    nullPartition = tables.nullPartition();
    this.columns = new ArrayList<>(columns);
    this.markers = new ArrayList<>(markers);
    this.schema = schema;
    this.zone = zone;
    this.printsScale = printsScale;
  }

  /** That of a column, or of a marker's answer. */
  ValueType typeAt(int ordinal) {
    Column column =
        ordinal < columns.size()
            ? columns.get(ordinal)
            : new Column("marker", ColumnType.parse("boolean"));
    return ValueType.of(column, schema.fields()[ordinal].dataType(), zone);
  }
}
