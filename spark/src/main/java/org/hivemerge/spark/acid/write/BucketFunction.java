package org.hivemerge.spark.acid.write;

import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.catalog.functions.BoundFunction;
import org.apache.spark.sql.connector.catalog.functions.ScalarFunction;
import org.apache.spark.sql.connector.catalog.functions.UnboundFunction;
import org.apache.spark.sql.connector.expressions.Expression;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.hivemerge.spark.acid.metastore.HiveTable;
import org.hivemerge.spark.acid.types.Bucketing;
import org.hivemerge.spark.values.SparkNames;
import org.jspecify.annotations.Nullable;

/** Lets Spark shuffle a write's rows by Hive's buckets. Spark asks the table's catalog for it. */
public final class BucketFunction implements UnboundFunction {
  public static final String NAME = "hive_merge_bucket";

  private static final long serialVersionUID = 1L;

  static Expression callFor(HiveTable table) {
    return Expressions.apply(
        NAME,
        Stream.<Expression>concat(
                Stream.of(Expressions.literal(Bucketing.describe(table))),
                table.bucketColumns().stream().map(SparkNames::reference))
            .toArray(Expression[]::new));
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public String description() {
    return "The bucket that Hive puts a row in";
  }

  @Override
  public BoundFunction bind(StructType arguments) {
    return new Bound(
        Arrays.stream(arguments.fields()).map(StructField::dataType).toArray(DataType[]::new));
  }

  /** Public, because Spark looks for methods in it. */
  public static final class Bound implements ScalarFunction<Integer> {
    private static final long serialVersionUID = 1L;

    private final DataType[] types;
    private transient @Nullable Bucketing bucketing;

    Bound(DataType[] types) {
      this.types = types;
    }

    @Override
    public String name() {
      return NAME;
    }

    @Override
    public String canonicalName() {
      return NAME;
    }

    @Override
    public DataType[] inputTypes() {
      return types;
    }

    @Override
    public DataType resultType() {
      return DataTypes.IntegerType;
    }

    @Override
    public Integer produceResult(InternalRow arguments) {
      if (bucketing == null) {
        bucketing =
            new Bucketing(
                arguments.getString(0),
                IntStream.range(1, types.length).toArray(),
                Arrays.copyOfRange(types, 1, types.length));
      }
      return bucketing.bucketOf(arguments);
    }
  }
}
