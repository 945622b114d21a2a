package org.hivemerge.spark.lake.table;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.hadoop.fs.Path;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.spark.store.Frames;
import org.jspecify.annotations.Nullable;

/** An Iceberg or a Delta table, as it was when it was loaded. */
public interface LakeTable {
  String FILE = "_hive_merge_file";
  String POSITION = "_hive_merge_position";

  /** No other table has it, even one of the same name and location. */
  String id();

  Path location();

  /** With the lengths of CHAR and VARCHAR. */
  StructType columns();

  /** It stays the same when the column is renamed or moved, and no later column gets it. */
  String idOf(StructField column);

  /** Tells whether the column's values themselves name partitions. */
  boolean isPartition(StructField column);

  /** False where the column would give the text back as NULL. */
  default boolean keepsEmptyText(StructField column) {
    return true;
  }

  /** The SQL of the column's default. */
  @Nullable String defaultOf(StructField column);

  Map<String, String> properties();

  /** Those that make a new table one of this kind. */
  Map<String, String> propertiesOfKind();

  long version();

  /** Those that led to this version, the newest first. */
  Iterable<Commit> commits();

  /** Earlier versions have lost files. */
  long earliestVersion();

  /** Returns null if the table no longer has all files of that version. */
  @Nullable List<LakeFile> files(long version);

  /**
   * Tells by a file's partition and statistics whether it may hold one of the values. A date counts
   * its days since 1970.
   */
  default Predicate<LakeFile> mayHold(String column, List<@Nullable Object> values) {
    return file -> true;
  }

  /** Those of all versions, which may be gone by now. A read of them shows deleted rows too. */
  List<LakeFile> filesOfAnyVersion();

  /** Tells whether a file below its location holds no value of a row. */
  Predicate<Path> bookkeepingFiles();

  /** The statement that deletes the files of earlier versions. */
  String howToExpire(TableName name);

  /** Gives the table's columns, perhaps more, and then {@link #FILE} and {@link #POSITION}. */
  Dataset<Row> read(List<LakeFile> files);

  /** Takes some columns of a {@link #read}, perhaps behind a filter. */
  default JavaRDD<InternalRow> rowsOf(Dataset<Row> chosen) {
    return Frames.rowsOf(chosen);
  }

  /** Why no job can write the table, as the end of a sentence about it. */
  Optional<String> obstacle();

  /** False if the table's settings want the file written anew when one of its rows goes. */
  boolean hidesRowsIn(LakeFile file);

  FileChange change(TableName name);

  /** Removes the table with its files. */
  void drop(TableCatalog catalog, Identifier name);

  /** Ends its reads. */
  default void release() {}
}
