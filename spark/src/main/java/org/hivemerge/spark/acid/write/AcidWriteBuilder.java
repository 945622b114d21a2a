package org.hivemerge.spark.acid.write;

import java.util.Arrays;
import java.util.function.BooleanSupplier;
import org.apache.spark.sql.connector.expressions.Expression;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.Literal;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.SupportsDynamicOverwrite;
import org.apache.spark.sql.connector.write.SupportsOverwrite;
import org.apache.spark.sql.connector.write.Write;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.internal.connector.PredicateUtils;
import org.apache.spark.sql.sources.Filter;
import org.jspecify.annotations.Nullable;

/** Takes from Spark whether a write appends or overwrites, and what. */
public final class AcidWriteBuilder implements SupportsOverwrite, SupportsDynamicOverwrite {
  private final WriteTarget target;
  private final LogicalWriteInfo info;
  private final BooleanSupplier readsTarget;
  private final boolean truncatesOnlyWritten;
  private @Nullable Replacement replacement;

  /**
   * @param truncatesOnlyWritten whether a DataFrame's overwrite keeps the partitions that get no
   *     rows, as in spark-acid
   */
  public AcidWriteBuilder(
      WriteTarget target,
      LogicalWriteInfo info,
      BooleanSupplier readsTarget,
      boolean truncatesOnlyWritten) {
    this.target = target;
    this.info = info;
    this.readsTarget = readsTarget;
    this.truncatesOnlyWritten = truncatesOnlyWritten;
  }

  @Override
  public WriteBuilder truncate() {
    return truncatesOnlyWritten ? overwriteDynamicPartitions() : overwrite(new Filter[0]);
  }

  @Override
  public boolean canOverwrite(Predicate[] conditions) {
    return Arrays.stream(conditions)
        .map(AcidWriteBuilder::withPlainLiterals)
        .allMatch(AcidWriteBuilder::convertsWhole);
  }

  @Override
  public WriteBuilder overwrite(Predicate[] conditions) {
    return overwrite(
        PredicateUtils.toV1(
            Arrays.stream(conditions)
                .map(AcidWriteBuilder::withPlainLiterals)
                .toArray(Predicate[]::new)));
  }

  @Override
  public WriteBuilder overwrite(Filter[] filters) {
    replacement = Replacement.where(target, filters);
    return this;
  }

  @Override
  public WriteBuilder overwriteDynamicPartitions() {
    replacement = Replacement.ofWritten(target);
    return this;
  }

  @Override
  public Write build() {
    return replacement == null
        ? new AcidWrite(target, Operation.INSERT, info, null, readsTarget)
        : new AcidWrite(target, Operation.OVERWRITE, info, replacement, readsTarget);
  }

  /** Spark gives a PARTITION clause's BOOLEAN as a predicate, and then cannot convert it. */
  private static Predicate withPlainLiterals(Predicate condition) {
    Expression[] parts = condition.children();
    return condition.name().equals("<=>")
            && parts[1] instanceof Predicate
            && parts[1] instanceof Literal
        ? new Predicate(
            "<=>",
            new Expression[] {parts[0], Expressions.literal(((Literal<?>) parts[1]).value())})
        : condition;
  }

  /** Spark would drop the side of an OR that it cannot convert. */
  private static boolean convertsWhole(Predicate condition) {
    return PredicateUtils.toV1(condition).isDefined()
        && Arrays.stream(condition.children())
            .allMatch(part -> !(part instanceof Predicate) || convertsWhole((Predicate) part));
  }
}
