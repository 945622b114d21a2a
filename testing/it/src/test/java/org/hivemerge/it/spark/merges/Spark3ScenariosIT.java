package org.hivemerge.it.spark.merges;

import org.hivemerge.sandbox.spark.SparkRelease;

/** Spark 3.5 has ANSI mode off. */
class Spark3ScenariosIT extends SparkScenarios {
  @Override
  SparkRelease release() {
    return SparkRelease.SPARK3;
  }
}
