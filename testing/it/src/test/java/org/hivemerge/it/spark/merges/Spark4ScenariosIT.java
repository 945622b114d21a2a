package org.hivemerge.it.spark.merges;

import org.hivemerge.sandbox.spark.SparkRelease;

/** Spark 4 has ANSI mode on. */
class Spark4ScenariosIT extends SparkScenarios {
  @Override
  SparkRelease release() {
    return SparkRelease.SPARK4;
  }
}
