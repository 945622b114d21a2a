package org.hivemerge.spark.lake.table;

import java.util.LongSummaryStatistics;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.roaringbitmap.RoaringBitmap;

/** The files that one commit adds to a table and takes from it. No reader sees them before. */
public interface FileChange {
  /** Takes the table's columns. */
  void add(Dataset<Row> rows);

  /** Takes rows as {@link LakeTable#read} gives them, without their file and position. */
  void copy(Dataset<Row> rows);

  void remove(LakeFile file);

  /** Marks the rows at these positions as deleted, and leaves their files as they are. */
  void hide(Map<LakeFile, RoaringBitmap> positions);

  /**
   * Is refused if another commit has changed the table's rows or columns since they were read.
   *
   * @param id that of its {@link Commit}, or 0 for a compaction
   * @return the new version
   */
  long commit(long id);

  /** Those of the new files of rows, in bytes. */
  LongSummaryStatistics sizes();

  /** Deletes the new files, unless they may have been committed. */
  void end();
}
