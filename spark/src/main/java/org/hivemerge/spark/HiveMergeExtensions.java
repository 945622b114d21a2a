package org.hivemerge.spark;

import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.SparkSessionExtensionsProvider;
import org.hivemerge.core.Api;
import org.hivemerge.spark.acid.plans.IcebergRules;
import org.hivemerge.spark.acid.plans.RowChangeRule;
import scala.runtime.AbstractFunction1;
import scala.runtime.BoxedUnit;

/** For spark.sql.extensions. Spark also finds it by itself, except in PySpark 3.5. */
@Api
public final class HiveMergeExtensions extends AbstractFunction1<SparkSessionExtensions, BoxedUnit>
    implements SparkSessionExtensionsProvider {
  public HiveMergeExtensions() {}

  @Override
  public BoxedUnit apply(SparkSessionExtensions extensions) {
    extensions.injectResolutionRule(session -> new RowChangeRule());
    extensions.injectResolutionRule(
        session -> CallExtension.rule(AcidSessionCatalog::replacingInStages));
    CallExtension.inject(extensions);
    // A parser is built after all extensions have been applied, and before their rules are.
    extensions.injectParser(
        (session, parser) -> {
          IcebergRules.confine(extensions);
          return parser;
        });
    return BoxedUnit.UNIT;
  }
}
