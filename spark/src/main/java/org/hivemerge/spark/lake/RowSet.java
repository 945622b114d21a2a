package org.hivemerge.spark.lake;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.api.java.UDF2;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.util.AccumulatorV2;
import org.hivemerge.spark.lake.table.LakeFile;
import org.hivemerge.spark.lake.table.LakeTable;
import org.hivemerge.spark.store.Frames;
import org.roaringbitmap.RoaringBitmap;

/** Some rows of a scan, by their addresses. A task that runs twice adds nothing new. */
final class RowSet extends AccumulatorV2<Long, Map<Integer, RoaringBitmap>> {
  private static final long serialVersionUID = 1L;

  private final HashMap<Integer, RoaringBitmap> byFile = new HashMap<>();

  /** Tasks can add to it. */
  static RowSet shared() {
    RowSet rows = new RowSet();
    Frames.context().sc().register(rows);
    return rows;
  }

  /** Takes the file's place in its scan, and the row's in its file. */
  static long address(int file, long position) {
    return (long) file << Integer.SIZE | Math.toIntExact(position);
  }

  /** A condition on the rows of {@link LakeTable#read}. */
  static org.apache.spark.sql.Column holds(Map<LakeFile, RoaringBitmap> rows) {
    HashMap<String, RoaringBitmap> byPath = new HashMap<>();
    rows.forEach((file, positions) -> byPath.put(file.path, positions));
    Broadcast<HashMap<String, RoaringBitmap>> sent = Frames.context().broadcast(byPath);
    UDF2<String, Long, Boolean> test =
        (path, position) ->
            Objects.requireNonNull(sent.value().get(path), path)
                .contains(Math.toIntExact(position));
    return functions
        .udf(test, DataTypes.BooleanType)
        .apply(functions.col(LakeTable.FILE), functions.col(LakeTable.POSITION));
  }

  /** Takes the scan's files, and leaves out those without such a row. */
  Map<LakeFile, RoaringBitmap> in(List<LakeFile> files) {
    Map<LakeFile, RoaringBitmap> rows = new LinkedHashMap<>();
    new TreeMap<>(byFile).forEach((file, positions) -> rows.put(files.get(file), positions));
    return rows;
  }

  long size() {
    return byFile.values().stream().mapToLong(RoaringBitmap::getLongCardinality).sum();
  }

  @Override
  public void add(Long address) {
    positionsIn((int) (address >>> Integer.SIZE)).add(address.intValue());
  }

  @Override
  public void merge(AccumulatorV2<Long, Map<Integer, RoaringBitmap>> other) {
    other.value().forEach((file, positions) -> positionsIn(file).or(positions));
  }

  @Override
  public Map<Integer, RoaringBitmap> value() {
    return byFile;
  }

  @Override
  public boolean isZero() {
    return byFile.isEmpty();
  }

  @Override
  public RowSet copy() {
    RowSet copy = new RowSet();
    copy.merge(this);
    return copy;
  }

  @Override
  public RowSet copyAndReset() {
    return new RowSet();
  }

  @Override
  public void reset() {
    byFile.clear();
  }

  private RoaringBitmap positionsIn(int file) {
    return byFile.computeIfAbsent(file, unused -> new RoaringBitmap());
  }
}
