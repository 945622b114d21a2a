package org.hivemerge.core.acid;

/** What both engines say of Hive's tables. */
public final class FullAcid {
  public static final String IS_NOT =
      "is not a full ACID table. Create the target STORED AS ORC, with TBLPROPERTIES ('transactional'='true').";

  private FullAcid() {}
}
