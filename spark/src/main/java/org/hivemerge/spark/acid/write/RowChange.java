package org.hivemerge.spark.acid.write;

import java.util.function.Supplier;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.write.DeltaWrite;
import org.apache.spark.sql.connector.write.DeltaWriteBuilder;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.SupportsDelta;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.hivemerge.spark.acid.types.RowIdColumn;

/** Has Spark plan an UPDATE, a DELETE or a MERGE as deletes by row id and inserts. */
public final class RowChange implements SupportsDelta {
  private final WriteTarget target;
  private final Command command;
  private final Operation operation;
  private final Supplier<ScanBuilder> scan;

  public RowChange(WriteTarget target, Command command, Supplier<ScanBuilder> scan) {
    this.target = target;
    this.command = command;
    this.operation = Operation.valueOf(command.name());
    this.scan = scan;
    target.requireAllowed(operation);
  }

  @Override
  public Command command() {
    return command;
  }

  @Override
  public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
    return scan.get();
  }

  @Override
  public DeltaWriteBuilder newWriteBuilder(LogicalWriteInfo info) {
    return new DeltaWriteBuilder() {
      @Override
      public DeltaWrite build() {
        return new AcidWrite(target, operation, info, null, () -> true);
      }
    };
  }

  @Override
  public NamedReference[] rowId() {
    return new NamedReference[] {
      RowIdColumn.WRITE.reference(),
      RowIdColumn.BUCKET_PROPERTY.reference(),
      RowIdColumn.ROW.reference()
    };
  }

  @Override
  public NamedReference[] requiredMetadataAttributes() {
    return new NamedReference[] {RowIdColumn.PARTITION.reference(), RowIdColumn.BUCKET.reference()};
  }

  @Override
  public boolean representUpdateAsDeleteAndInsert() {
    return true;
  }
}
