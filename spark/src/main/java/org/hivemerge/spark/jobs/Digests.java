package org.hivemerge.spark.jobs;

import java.io.Serializable;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.hivemerge.core.columns.Key;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.core.sidetables.ErasedKeys;
import org.hivemerge.core.sidetables.SideTable;

/** Reads the digests of a table's keys: from a side table's column, or from the target's key. */
final class Digests implements Serializable {
  private static final long serialVersionUID = 1L;

  static final Digests OF_ERASED = in(ErasedKeys.DIGEST.name());
  static final Digests OF_SIDE_TABLE = in(SideTable.KEY_DIGEST);

  final StructType columns;
  private final Reader reader;

  private Digests(StructType columns, Reader reader) {
    this.columns = columns;
    this.reader = reader;
  }

  static Digests ofKey(TableSchema target, Key key) {
    return new Digests(
        RowValues.schemaOf(key.columns()),
        () -> {
          RowValues values = new RowValues(target, key).reading(key.columns());
          return row -> values.turnTo(row).digest();
        });
  }

  /** Its keys have no cells. */
  Function<InternalRow, RowKey> inTask() {
    return reader.inTask();
  }

  private static Digests in(String column) {
    return new Digests(
        new StructType().add(column, DataTypes.StringType),
        () -> row -> RowKey.ofDigest(row.getUTF8String(0)));
  }

  private interface Reader extends Serializable {
    Function<InternalRow, RowKey> inTask();
  }
}
