package org.hivemerge.it.lake;

import org.hivemerge.it.review.RestoreScenarios;
import org.hivemerge.it.scenarios.Scenarios;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(LakeEngine.OnIceberg.class)
class IcebergScenariosIT extends Scenarios {
  @Nested
  class Restores extends RestoreScenarios {}
}
