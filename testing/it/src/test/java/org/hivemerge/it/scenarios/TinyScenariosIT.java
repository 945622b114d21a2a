package org.hivemerge.it.scenarios;

import org.hivemerge.it.HiveTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.BeforeTestExecutionCallback;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The scenarios as a stock server runs them, where their tables count as tiny. */
@Tag("exhaustive")
@EnabledIfSystemProperty(
    named = "hive.release",
    matches = "HIVE4",
    disabledReason = "Hive 3 folds no jobs")
class TinyScenariosIT extends Scenarios {
  @RegisterExtension
  final BeforeTestExecutionCallback asTiny =
      context -> ((HiveTest) context.getRequiredTestInstance()).sql(TinyTablesIT.STOCK_LIMIT);
}
