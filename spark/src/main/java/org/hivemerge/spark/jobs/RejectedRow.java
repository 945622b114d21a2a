package org.hivemerge.spark.jobs;

import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.sidetables.RejectedRows;
import org.hivemerge.core.sidetables.SourceRowJson;
import org.hivemerge.spark.values.PlainType;
import org.jspecify.annotations.Nullable;

/** A row that a merge has set aside, as a search by its values sees it. */
final class RejectedRow {
  static final StructType COLUMNS =
      Digests.OF_SIDE_TABLE
          .columns
          .add(RejectedRows.ROW_DIGEST.name(), DataTypes.StringType)
          .add(RejectedRows.SOURCE_ROW.name(), DataTypes.StringType);

  final boolean lacksKey;

  /** That of its key. All NULL keys share theirs, so a row without a key goes by its own. */
  final RowKey digest;

  private final String json;

  /** Takes a row with the {@link #COLUMNS}. */
  RejectedRow(InternalRow stored, List<Column> key) {
    json = String.valueOf(stored.getUTF8String(2));
    lacksKey = SourceRowJson.lacksKey(json, key);
    digest = RowKey.ofDigest(stored.getUTF8String(lacksKey ? 1 : 0));
  }

  @Nullable Object valueOf(Column column, PlainType type) {
    Object value = SourceRowJson.valueOf(json, column.name(), column.type());
    if (value != null || column.type().kind() != ColumnType.Kind.TEXT) {
      return type.ofPlain(value);
    }
    // A text may have been rejected for its length.
    return UTF8String.fromString(
        (String) SourceRowJson.valueOf(json, column.name(), ColumnType.STRING));
  }
}
