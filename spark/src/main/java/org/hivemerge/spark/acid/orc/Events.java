package org.hivemerge.spark.acid.orc;

import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.StructColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.TypeDescription;
import org.hivemerge.core.acid.RowId;

/** A batch of the six columns that a transactional file wraps each row or delete in. */
public final class Events {
  public static final int OPERATION = 0;
  public static final int ORIGINAL_WRITE = 1;
  public static final int BUCKET_PROPERTY = 2;
  public static final int ROW_NUMBER = 3;
  public static final int CURRENT_WRITE = 4;
  public static final int ROW = 5;

  private static final List<String> NAMES =
      Arrays.asList(
          "operation", "originalTransaction", "bucket", "rowId", "currentTransaction", "row");

  private final TypeDescription schema = TypeDescription.createStruct();
  private final VectorizedRowBatch batch;

  public Events(TypeDescription row, int capacity) {
    for (int column = OPERATION; column < ROW; column++) {
      boolean isInt = column == OPERATION || column == BUCKET_PROPERTY;
      schema.addField(
          NAMES.get(column), isInt ? TypeDescription.createInt() : TypeDescription.createLong());
    }
    schema.addField(NAMES.get(ROW), row.clone());
    batch = schema.createRowBatch(TypeDescription.RowBatchVersion.USE_DECIMAL64, capacity);
  }

  /** Other files hold plain rows: those of LOAD DATA, and of converted or insert-only tables. */
  public static boolean areIn(TypeDescription file) {
    return file.getFieldNames().toString().equalsIgnoreCase(NAMES.toString());
  }

  public TypeDescription schema() {
    return schema;
  }

  public VectorizedRowBatch batch() {
    return batch;
  }

  public StructColumnVector rows() {
    return (StructColumnVector) batch.cols[ROW];
  }

  /** A batch for a file of plain rows, which shares this one's vectors. */
  public VectorizedRowBatch plainRows() {
    VectorizedRowBatch plain = new VectorizedRowBatch(rows().fields.length, batch.getMaxSize());
    plain.cols = rows().fields;
    return plain;
  }

  public LongColumnVector numbers(int column) {
    return (LongColumnVector) batch.cols[column];
  }

  public long get(int column, int row) {
    LongColumnVector numbers = numbers(column);
    return numbers.vector[numbers.isRepeating ? 0 : row];
  }

  public RowId idAt(int row) {
    return new RowId(
        get(ORIGINAL_WRITE, row), (int) get(BUCKET_PROPERTY, row), get(ROW_NUMBER, row));
  }
}
