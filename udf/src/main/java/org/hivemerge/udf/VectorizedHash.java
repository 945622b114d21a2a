package org.hivemerge.udf;

import java.util.Arrays;
import java.util.stream.Stream;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorExpressionDescriptor;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.ql.exec.vector.expressions.VectorExpression;
import org.apache.hadoop.hive.ql.exec.vector.udf.VectorUDFAdaptor;
import org.apache.hadoop.hive.ql.exec.vector.udf.VectorUDFArgDesc;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.hivemerge.core.hash.RowEncoder;
import org.hivemerge.udf.values.VectorHasher;
import org.jspecify.annotations.Nullable;

/**
 * The vectorized form of merge_vectorized. Its argument row_hash is an adaptor that would make an
 * object of every value. This class asks it for its columns, and hashes them in its place. Any
 * other argument is evaluated and passed on.
 */
public final class VectorizedHash extends VectorExpression {
  private static final long serialVersionUID = 1L;

  /** Rows that are encoded side by side. One row of all vectors would not fit the CPU's cache. */
  private static final int BLOCK = 16;

  // Not the superclass's, whose constructors differ between Hive 3 and 4.
  private final int input;
  private final int output;

  private transient VectorHasher @Nullable [] writers;
  private final transient RowEncoder[] encoders =
      Stream.generate(RowEncoder::new).limit(BLOCK).toArray(RowEncoder[]::new);
  private transient long[] hashes = {};

  public VectorizedHash() {
    this(-1, -1);
  }

  public VectorizedHash(int input, int output) {
    this.input = input;
    this.output = output;
  }

  @Override
  public void evaluate(VectorizedRowBatch batch) throws HiveException {
    if (batch.size == 0) {
      return;
    }
    if (writers == null) {
      writers = writers();
    }
    if (writers.length == 0) {
      passOn(batch);
    } else {
      hash(batch, writers);
    }
  }

  @Override
  public int getOutputColumnNum() {
    return output;
  }

  @Override
  public String vectorExpressionParameters() {
    return hashOfColumns() == null ? "col " + input : "straight from the vectors";
  }

  @Override
  public VectorExpressionDescriptor.Descriptor getDescriptor() {
    return new VectorExpressionDescriptor.Builder()
        .setMode(VectorExpressionDescriptor.Mode.PROJECTION)
        .setNumArguments(1)
        .setArgumentTypes(VectorExpressionDescriptor.ArgumentType.INT_FAMILY)
        .setInputExpressionTypes(VectorExpressionDescriptor.InputExpressionType.COLUMN)
        .build();
  }

  /** Null unless the argument is a call of row_hash without constants. */
  private @Nullable VectorUDFAdaptor hashOfColumns() {
    VectorExpression[] children = getChildExpressions();
    if (children == null || !(children[0] instanceof VectorUDFAdaptor)) {
      return null;
    }
    VectorUDFAdaptor call = (VectorUDFAdaptor) children[0];
    return call.vectorExpressionParameters().startsWith("row_hash(")
            && Arrays.stream(call.getArgDescs()).allMatch(VectorUDFArgDesc::isVariable)
        ? call
        : null;
  }

  private VectorHasher[] writers() throws HiveException {
    VectorUDFAdaptor call = hashOfColumns();
    if (call == null) {
      return new VectorHasher[0];
    }
    TypeInfo[] types = call.getInputTypeInfos();
    VectorHasher[] made = new VectorHasher[types.length];
    for (int i = 0; i < made.length; i++) {
      made[i] = new VectorHasher(call.getArgDescs()[i].getColumnNum(), types[i]);
    }
    return made;
  }

  private void hash(VectorizedRowBatch batch, VectorHasher[] columns) throws HiveException {
    VectorExpression[] computedArguments = getChildExpressions()[0].getChildExpressions();
    if (computedArguments != null) {
      for (VectorExpression argument : computedArguments) {
        argument.evaluate(batch);
      }
    }
    for (VectorHasher column : columns) {
      column.startBatch(batch);
    }
    // Not yet into the output, because Hive may have given its vector to an argument as well.
    hashes = hashes.length < batch.size ? new long[batch.size] : hashes;
    for (int first = 0; first < batch.size; first += BLOCK) {
      int count = Math.min(BLOCK, batch.size - first);
      for (VectorHasher column : columns) {
        for (int i = 0; i < count; i++) {
          column.write(row(batch, first + i), encoders[i]);
        }
      }
      for (int i = 0; i < count; i++) {
        hashes[first + i] = encoders[i].hash64();
        encoders[i].startRow();
      }
    }
    LongColumnVector result = (LongColumnVector) batch.cols[output];
    result.isRepeating = false;
    for (int i = 0; i < batch.size; i++) {
      result.vector[row(batch, i)] = hashes[i];
      result.isNull[row(batch, i)] = false;
    }
  }

  private void passOn(VectorizedRowBatch batch) throws HiveException {
    evaluateChildren(batch);
    ((LongColumnVector) batch.cols[input])
        .copySelected(batch.selectedInUse, batch.selected, batch.size, batch.cols[output]);
  }

  private static int row(VectorizedRowBatch batch, int i) {
    return batch.selectedInUse ? batch.selected[i] : i;
  }
}
