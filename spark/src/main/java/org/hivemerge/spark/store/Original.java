package org.hivemerge.spark.store;

import java.util.Set;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;
import org.hivemerge.core.ledger.CommittedIds;
import org.hivemerge.core.schema.Directory;
import org.hivemerge.core.schema.TableName;
import org.jspecify.annotations.Nullable;

/** A table that is to be copied to another store, with its side tables, all at one moment. */
public interface Original {
  TableName name();

  Directory directory();

  /** The text of its record, from just before that moment. */
  String record();

  CommittedIds writes(TableName table);

  /** With their comments and lengths. */
  StructType columns(TableName table);

  /** Those of its columns that have a default. */
  Set<String> columnsWithDefault();

  Dataset<Row> rows(TableName table);

  /** By which {@link #changesSince} knows this moment. It is empty if nothing can. */
  String mark(TableName table);

  /** Returns null if the table no longer tells them. */
  @Nullable Changes changesSince(TableName table, String mark);

  /** The rows that only one of two moments has. */
  final class Changes {
    public final Dataset<Row> added;
    public final Dataset<Row> deleted;

    public Changes(Dataset<Row> added, Dataset<Row> deleted) {
      this.added = added;
      this.deleted = deleted;
    }
  }
}
