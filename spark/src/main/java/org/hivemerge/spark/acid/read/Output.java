package org.hivemerge.spark.acid.read;

import java.util.Arrays;
import java.util.Optional;
import org.apache.hadoop.hive.ql.exec.vector.StructColumnVector;
import org.apache.orc.TypeDescription;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.vectorized.ColumnVectorUtils;
import org.apache.spark.sql.execution.vectorized.ConstantColumnVector;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.unsafe.types.UTF8String;
import org.hivemerge.spark.acid.orc.Events;
import org.hivemerge.spark.acid.orc.OrcVector;
import org.hivemerge.spark.acid.orc.Selection;
import org.hivemerge.spark.acid.read.Split.Slice;
import org.hivemerge.spark.acid.types.HiveTypes;
import org.hivemerge.spark.acid.types.PartitionValues;
import org.hivemerge.spark.acid.types.RowIdColumn;

/** The vectors that ORC fills, and the batch through which Spark sees them. */
final class Output {
  private static final int BATCH_ROWS = 4096;
  private static final String ID_TYPE = "struct<writeid:bigint,bucketid:int,rowid:bigint>";

  final TypeDescription rowType;
  final Events events;
  final Selection selection = new Selection(BATCH_ROWS);
  final boolean needsRowIds;

  private final ReadPlan plan;
  private final PartitionValues partitionValues;

  Output(ReadPlan plan) {
    this.plan = plan;
    rowType = HiveTypes.orcRowOf(plan.table.dataColumns());
    events = new Events(rowType, BATCH_ROWS);
    needsRowIds = plan.needsRowIds();
    partitionValues = new PartitionValues(plan.table);
  }

  /** Marks the wanted columns of a row type, which may lie within the events' type. */
  void include(TypeDescription row, boolean[] included) {
    for (StructField field : plan.output.fields()) {
      int column = row.getFieldNames().indexOf(field.name());
      if (column >= 0) {
        included[row.getId()] = true;
        include(row.getChildren().get(column), field.dataType(), included);
      }
    }
  }

  ColumnarBatch batchOf(Slice slice, Split split) {
    InternalRow partition = partitionValues.parse(slice.partition);
    return new ColumnarBatch(
        Arrays.stream(plan.output.fields())
            .map(field -> vectorOf(field, slice, split, partition))
            .toArray(ColumnVector[]::new));
  }

  private ColumnVector vectorOf(
      StructField field, Slice slice, Split split, InternalRow partition) {
    OrcVector.Column column = new OrcVector.Column(field.name(), plan.truncatesNanos);
    int position = rowType.getFieldNames().indexOf(field.name());
    if (position >= 0) {
      return new OrcVector(
          field.dataType(),
          rowType.getChildren().get(position),
          events.rows().fields[position],
          selection,
          column);
    }
    Optional<RowIdColumn> hidden = plan.rowIdColumn(field.name());
    if (hidden.isPresent() && !hidden.get().isOfTheFile()) {
      return idVector(hidden.get(), field.dataType(), column);
    }
    ConstantColumnVector constant = new ConstantColumnVector(BATCH_ROWS, field.dataType());
    if (!hidden.isPresent()) {
      ColumnVectorUtils.populate(
          constant, partition, partitionValues.schema().fieldIndex(field.name()));
    } else if (hidden.get() == RowIdColumn.PARTITION) {
      constant.setUtf8String(UTF8String.fromString(slice.partition));
    } else if (hidden.get() == RowIdColumn.CHANGE) {
      constant.setUtf8String(UTF8String.fromString(split.rows.label()));
    } else if (hidden.get() == RowIdColumn.VERSION) {
      constant.setLong(split.writes.latestVersion());
    } else {
      constant.setInt(slice.file.bucket);
    }
    return constant;
  }

  private ColumnVector idVector(RowIdColumn hidden, DataType type, OrcVector.Column column) {
    TypeDescription idType = TypeDescription.fromString(ID_TYPE);
    StructColumnVector id =
        new StructColumnVector(
            BATCH_ROWS,
            events.numbers(Events.ORIGINAL_WRITE),
            events.numbers(Events.BUCKET_PROPERTY),
            events.numbers(Events.ROW_NUMBER));
    int part =
        Arrays.asList(RowIdColumn.WRITE, RowIdColumn.BUCKET_PROPERTY, RowIdColumn.ROW)
            .indexOf(hidden);
    return part < 0
        ? new OrcVector(type, idType, id, selection, column)
        : new OrcVector(type, idType.getChildren().get(part), id.fields[part], selection, column);
  }

  private static void include(TypeDescription stored, DataType wanted, boolean[] included) {
    included[stored.getId()] = true;
    if (stored.getCategory() == TypeDescription.Category.STRUCT) {
      for (StructField field : ((StructType) wanted).fields()) {
        int position = OrcVector.positionOf(field.name(), stored);
        include(stored.getChildren().get(position), field.dataType(), included);
      }
    } else if (wanted instanceof ArrayType) {
      include(stored.getChildren().get(0), ((ArrayType) wanted).elementType(), included);
    } else if (wanted instanceof MapType) {
      include(stored.getChildren().get(0), ((MapType) wanted).keyType(), included);
      include(stored.getChildren().get(1), ((MapType) wanted).valueType(), included);
    } else {
      Arrays.fill(included, stored.getId(), stored.getMaximumId() + 1, true);
    }
  }
}
