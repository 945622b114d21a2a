package org.hivemerge.it.spark.merges;

import org.hivemerge.it.HiveTest;
import org.hivemerge.it.OnlyInHive;
import org.hivemerge.it.review.RestoreScenarios;
import org.hivemerge.it.scenarios.Scenarios;
import org.hivemerge.it.spark.rig.SparkEngine;
import org.hivemerge.it.spark.rig.Sparks;
import org.hivemerge.sandbox.spark.SparkClient;
import org.hivemerge.sandbox.spark.SparkRelease;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.extension.BeforeTestExecutionCallback;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The very scenarios that test the jobs' scripts, with Spark in their place. */
abstract class SparkScenarios extends Scenarios {
  @RegisterExtension
  final ExecutionCondition notHivesOwn =
      context ->
          context
                  .getTestMethod()
                  .filter(test -> test.isAnnotationPresent(OnlyInHive.class))
                  .isPresent()
              ? ConditionEvaluationResult.disabled("It is about Hive")
              : ConditionEvaluationResult.enabled("It is about the merge");

  @RegisterExtension
  final BeforeTestExecutionCallback inSpark =
      context -> {
        HiveTest test = (HiveTest) context.getRequiredTestInstance();
        SparkClient spark = Sparks.shared(test.hive, release()).connect();
        spark.run("USE acid." + test.database);
        // Each scenario takes the shortcuts in one of the two releases.
        boolean isEven = context.getRequiredTestMethod().getName().hashCode() % 2 == 0;
        test.engine = new SparkEngine(test, spark, isEven == (release() == SparkRelease.SPARK3));
      };

  @Nested
  class Restore extends RestoreScenarios {}

  abstract SparkRelease release();
}
