package org.hivemerge.benchmarks;

/** What one run took: its time, and its bytes. */
record Cost(double seconds, long shuffled, long read) {}
