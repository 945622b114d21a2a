package org.hivemerge.core.schema;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The tables that a session can see. */
public interface Catalog extends Directory {

  /** Returns null if there is no such table or view. */
  @Nullable TableSchema find(TableName name);

  /**
   * The columns that a predicate names, by the engine's own parser.
   *
   * @throws IllegalArgumentException if it is no plain predicate, with the reason
   */
  Set<String> columnsOf(String predicate);

  /**
   * The policies that change what the user reads from a table, or from the tables behind a view.
   */
  List<Mask> masks(TableName name);

  /** The SQL of the defaults of a table's columns, by their names. */
  Map<String, String> defaults(TableName name);

  StoredTimes storedTimes();

  /** For what a job shows of a table without a query, which the engine's own checks do not see. */
  default void requireSelect(TableName name) {}

  /** Ends a sentence that starts with a table whose rows no job may change. */
  String notWritable();

  /** The values of each of a table's partitions. */
  List<List<String>> partitions(TableName name);

  /** The value that stands for NULL in a partition's name. */
  String nullPartition();

  /**
   * Tells whether the metastore's transactions can hold the name of a table that is yet to be made.
   */
  boolean holdsName(TableName name);
}
