package org.hivemerge.it.scenarios;

import org.hivemerge.it.HiveTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.BeforeTestExecutionCallback;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The scenarios by the statements that large tables get. */
@Tag("exhaustive")
@EnabledIfSystemProperty(
    named = "hive.release",
    matches = "HIVE4",
    disabledReason = "Hive 3 folds no jobs")
class LargeScenariosIT extends Scenarios {
  @RegisterExtension
  final BeforeTestExecutionCallback asLarge =
      context -> ((HiveTest) context.getRequiredTestInstance()).takeNoTableAsTiny();
}
