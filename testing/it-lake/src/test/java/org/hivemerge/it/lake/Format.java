package org.hivemerge.it.lake;

/** The kinds of table, with what CREATE TABLE needs for each. */
enum Format {
  ICEBERG_2_COPY_ON_WRITE("'format-version'='2'"),
  ICEBERG_2_MERGE_ON_READ("'format-version'='2', 'write.merge.mode'='merge-on-read'"),
  ICEBERG_3_COPY_ON_WRITE("'format-version'='3'"),
  ICEBERG_3_MERGE_ON_READ("'format-version'='3', 'write.merge.mode'='merge-on-read'"),
  DELTA("'delta.enableDeletionVectors'='false'"),
  DELTA_WITH_VECTORS("'delta.enableDeletionVectors'='true'");

  final String properties;

  Format(String properties) {
    this.properties = properties;
  }

  boolean isDelta() {
    return name().startsWith("DELTA");
  }

  String provider() {
    return isDelta() ? "delta" : "iceberg";
  }

  String catalog() {
    return isDelta() ? "spark_catalog" : "ice";
  }
}
