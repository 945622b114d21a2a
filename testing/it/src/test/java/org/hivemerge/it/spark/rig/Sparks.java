package org.hivemerge.it.spark.rig;

import java.io.IOException;
import java.util.EnumMap;
import java.util.Map;
import org.hivemerge.it.Servers;
import org.hivemerge.sandbox.EmbeddedHive;
import org.hivemerge.sandbox.Tuning;
import org.hivemerge.sandbox.spark.EmbeddedSpark;
import org.hivemerge.sandbox.spark.SparkRelease;

/** The Sparks that the tests of this JVM share. Each starts when it is first asked for. */
public final class Sparks {
  private static final Map<SparkRelease, EmbeddedSpark> SHARED = new EnumMap<>(SparkRelease.class);

  private Sparks() {}

  public static EmbeddedSpark shared(EmbeddedHive hive, SparkRelease release) throws IOException {
    if (!SHARED.containsKey(release)) {
      SHARED.put(release, launch(hive).start(Servers.HOME, release, hive.folder()));
    }
    return SHARED.get(release);
  }

  /** With retries and Kryo, and in another time zone than Hive's. */
  static EmbeddedSpark.Launch launch(EmbeddedHive hive) {
    return new EmbeddedSpark.Launch(hive.metastoreUri(), Tuning.SMALL_DATA)
        .set("spark.master", "local[3,2]")
        .set("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
        .javaOption("-Duser.timezone=Australia/Lord_Howe")
        .onClasspath(Servers.HOME.resolve("testing/it/target/test-classes"));
  }
}
