package org.hivemerge.sandbox;

/** What the embedded server is set up for. */
public enum Tuning {
  /** Many small statements, which spend their time on starting tasks and compiling Java. */
  SMALL_DATA,
  /** Measurements: the JVM and Tez as they come, and a count of the bytes read. */
  MEASUREMENT
}
