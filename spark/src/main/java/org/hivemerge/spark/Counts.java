package org.hivemerge.spark;

import java.util.Collections;
import java.util.Map;
import java.util.OptionalLong;
import org.hivemerge.core.Api;
import org.hivemerge.spark.jobs.JobResult;

/** What a job has counted, under the names of the columns that its script prints in Hive. */
@Api
public final class Counts {
  private final JobResult result;

  Counts(JobResult result) {
    this.result = result;
  }

  /**
   * Gives one count, such as {@code erased_rows}.
   *
   * @throws IllegalArgumentException if the job has no such count
   */
  public long get(String name) {
    Long count = asMap().get(name);
    if (count == null) {
      throw new IllegalArgumentException(
          "There is no count " + name + " among " + asMap().keySet());
    }
    return count;
  }

  /** Gives all counts, in the order of their columns. */
  public Map<String, Long> asMap() {
    return Collections.unmodifiableMap(result.counts());
  }

  /** The keys that a merge has added. */
  public long inserted() {
    return get("inserted");
  }

  /** The keys that a merge has changed. */
  public long updated() {
    return get("updated");
  }

  /** The keys that a merge has deleted. */
  public long deleted() {
    return get("deleted");
  }

  /** The keys of a merge's source that it has left as they were. */
  public long unchanged() {
    return get("unchanged");
  }

  /** The rows that a merge has set aside. */
  public long rejected() {
    return get("rejected");
  }

  /**
   * Tells whether an earlier attempt had completed the merge. The counts are then that attempt's.
   */
  public boolean skipped() {
    return result.wasSkipped;
  }

  /** The target's new version. It is empty if the target was not written. */
  public OptionalLong writeId() {
    return result.writeId == null ? OptionalLong.empty() : OptionalLong.of(result.writeId);
  }

  @Override
  public String toString() {
    return asMap().toString();
  }
}
