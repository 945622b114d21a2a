package org.hivemerge.spark.lake.table;

import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.schema.TableName;

/** The refusals that both formats share. */
public final class LakeErrors {
  private LakeErrors() {}

  /** It does not say that nothing was written, because a side table may have been. */
  public static Refusal changed(TableName table) {
    return Refusal.of(
        ErrorCode.MERGE_CONFLICT,
        table + " changed during the job, which has not written it. Run the job again.");
  }
}
