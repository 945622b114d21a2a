package org.hivemerge.spark.acid.plans;

import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.hivemerge.spark.store.Reflection;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import scala.Function1;
import scala.collection.mutable.Buffer;

/**
 * Iceberg 1.10's rules for row lineage throw on an UPDATE or a MERGE of any table that is not
 * Iceberg's.
 */
public final class IcebergRules {
  private static final Logger LOG = LoggerFactory.getLogger(IcebergRules.class);

  private IcebergRules() {}

  /** Keeps them from transactional tables. Spark offers no way to leave a rule out. */
  @SuppressWarnings("unchecked")
  public static synchronized void confine(SparkSessionExtensions extensions) {
    try {

      Buffer<Function1<SparkSession, Rule<LogicalPlan>>> builders =
          (Buffer<Function1<SparkSession, Rule<LogicalPlan>>>)
              Reflection.field(extensions, "resolutionRuleBuilders");
      for (int i = 0; i < builders.length(); i++) {
        if (builders.apply(i).getClass().getName().startsWith("org.apache.iceberg.")) {
          Function1<SparkSession, Rule<LogicalPlan>> builder = builders.apply(i);
          builders.update(i, session -> confined(builder.apply(session)));
        }
      }
    } catch (IllegalStateException e) {
      LOG.warn("Iceberg 1.10's extensions would fail an UPDATE or a MERGE in this Spark.", e);
    }
  }

  private static Rule<LogicalPlan> confined(Rule<LogicalPlan> rule) {
    if (!rule.ruleName().endsWith("ForRowLineage")) {
      return rule;
    }
    return new Rule<LogicalPlan>() {
      @Override
      public LogicalPlan apply(LogicalPlan plan) {
        return RowChangeRule.changesOurs(plan) ? plan : rule.apply(plan);
      }
    };
  }
}
