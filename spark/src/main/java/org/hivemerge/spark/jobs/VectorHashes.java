package org.hivemerge.spark.jobs;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.hivemerge.core.hash.RowEncoder;
import org.hivemerge.core.jobs.Pass;
import org.hivemerge.core.schema.Column;
import org.hivemerge.spark.values.VectorColumn;
import org.jspecify.annotations.Nullable;

/** The row hashes of a reader's batch, taken straight from its vectors. */
final class VectorHashes {
  /** It leaves alone the dates and times that only the hash needs. */
  final SourceRow source;

  private final RowEncoder encoder = new RowEncoder();
  private final int[] rows = new int[VectorColumn.MOST_ROWS];

  // For each compared column. One that is converted has no vector.
  private final int[] positions;
  private final int[] ordinals;
  private final @Nullable VectorColumn[] vectors;

  VectorHashes(Pass pass, SourceLayout layout) {
    List<Column> compared = pass.target.compared();
    List<Column> onlyHashed = new ArrayList<>(compared);
    onlyHashed.removeAll(pass.target.key().columns());
    onlyHashed.removeAll(pass.stored.carried.columns());
    onlyHashed.removeIf(Column::isPartition);
    source = SourceRow.of(pass.batch().get(), layout);
    source.skipTimesOf(onlyHashed);
    positions = compared.stream().mapToInt(source.values::positionOf).toArray();
    ordinals = compared.stream().mapToInt(source::ordinalIfUnconverted).toArray();
    vectors = new VectorColumn[ordinals.length];
    for (int i = 0; i < vectors.length; i++) {
      vectors[i] = ordinals[i] < 0 ? null : new VectorColumn(layout.typeAt(ordinals[i]));
    }
  }

  /**
   * Takes a batch's rows in their order, each while the {@link #source} is turned to it. Returns
   * null for one with a date or a time that must be checked.
   */
  @Nullable Long of(ColumnarBatch batch, int row) {
    int loaded = row % rows.length;
    if (loaded == 0) {
      load(batch, row);
    }
    boolean areKept = true;
    encoder.startRow();
    for (int i = 0; i < vectors.length; i++) {
      VectorColumn vector = vectors[i];
      if (vector == null) {
        source.values.encode(positions[i], encoder);
      } else {
        areKept &= vector.hash(loaded, encoder);
      }
    }
    return areKept ? encoder.hash64() : null;
  }

  private void load(ColumnarBatch batch, int first) {
    Arrays.setAll(rows, i -> first + i);
    for (int i = 0; i < vectors.length; i++) {
      VectorColumn vector = vectors[i];
      if (vector != null) {
        vector.load(
            batch.column(ordinals[i]), rows, Math.min(rows.length, batch.numRows() - first));
      }
    }
  }
}
