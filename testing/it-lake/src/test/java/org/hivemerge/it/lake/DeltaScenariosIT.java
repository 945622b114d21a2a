package org.hivemerge.it.lake;

import org.hivemerge.it.review.RestoreScenarios;
import org.hivemerge.it.scenarios.Scenarios;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtendWith;

@Tag("exhaustive")
@ExtendWith(LakeEngine.OnDelta.class)
class DeltaScenariosIT extends Scenarios {
  @Nested
  class Restores extends RestoreScenarios {}
}
