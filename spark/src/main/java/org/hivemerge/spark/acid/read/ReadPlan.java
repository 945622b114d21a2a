package org.hivemerge.spark.acid.read;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.StructType;
import org.hivemerge.spark.acid.metastore.HiveTable;
import org.hivemerge.spark.acid.types.RowIdColumn;

/** The columns and rows that a scan wants of a table. */
final class ReadPlan implements Serializable {
  private static final long serialVersionUID = 1L;

  final HiveTable table;
  final StructType output;
  final ArrayList<Filter> filters;
  final boolean truncatesNanos;
  final Versions versions;

  ReadPlan(
      HiveTable table,
      StructType output,
      List<Filter> filters,
      boolean truncatesNanos,
      Versions versions) {
    this.versions = versions;
    this.table = table;
    this.output = output;
    this.filters = new ArrayList<>(filters);
    this.truncatesNanos = truncatesNanos;
  }

  /** A table's own column hides one of the same name. */
  Optional<RowIdColumn> rowIdColumn(String name) {
    return RowIdColumn.named(name)
        .filter(unused -> table.columns().stream().noneMatch(own -> own.name().equals(name)));
  }

  boolean needsRowIds() {
    return Arrays.stream(output.fieldNames())
        .anyMatch(name -> rowIdColumn(name).filter(column -> !column.isOfTheFile()).isPresent());
  }
}
