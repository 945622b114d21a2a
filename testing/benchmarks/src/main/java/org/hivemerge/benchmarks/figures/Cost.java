package org.hivemerge.benchmarks.figures;

import java.util.List;

/** What one run took: its time, its bytes, and the time of each statement that ran a job. */
public record Cost(double seconds, long shuffled, long read, List<Double> jobSeconds) {}
