package org.hivemerge.memory;

import org.hivemerge.it.scenarios.Scenarios;
import org.junit.jupiter.api.extension.ExtendWith;

/** The very scenarios that test merge.hql, on a store that knows nothing of Hive. */
@ExtendWith(MemoryEngine.ForEachTest.class)
class ScenariosTest extends Scenarios {}
