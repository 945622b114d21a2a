package org.hivemerge.spark.jobs;

import java.io.Serializable;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.types.StructType;
import org.hivemerge.core.schema.Column;

/**
 * The columns of the source's rows as they are kept. A last one tells the deletes, if there are
 * any.
 */
public final class SourceLayout implements Serializable {
  private static final long serialVersionUID = 1L;

  final ArrayList<Column> columns;
  final StructType schema;
  final ZoneId zone;
  final boolean printsScale;

  /** Takes the zone of the session, and whether Hive prints a DECIMAL with its whole scale. */
  public SourceLayout(List<Column> columns, StructType schema, ZoneId zone, boolean printsScale) {
    this.columns = new ArrayList<>(columns);
    this.schema = schema;
    this.zone = zone;
    this.printsScale = printsScale;
  }
}
