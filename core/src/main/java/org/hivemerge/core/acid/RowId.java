package org.hivemerge.core.acid;

import java.io.Serializable;

/** Names a row within its partition. Files hold their rows in the order of these ids. */
public final class RowId implements Comparable<RowId>, Serializable {
  private static final long serialVersionUID = 1L;

  /** How many buckets, and how many statements, a bucket property can tell apart. */
  public static final int MOST_BUCKETS_OR_STATEMENTS = 1 << 12;

  private static final int VERSION_SHIFT = 29;
  private static final int BUCKET_SHIFT = 16;

  private final long write;
  private final int bucketProperty;
  private final long row;

  public RowId(long write, int bucketProperty, long row) {
    this.write = write;
    this.bucketProperty = bucketProperty;
    this.row = row;
  }

  /** Packs the two numbers as Hive does. */
  public static int bucketProperty(int bucket, int statement) {
    if (Math.min(bucket, statement) < 0
        || Math.max(bucket, statement) >= MOST_BUCKETS_OR_STATEMENTS) {
      throw new IllegalArgumentException("Bucket " + bucket + ", statement " + statement);
    }
    return (1 << VERSION_SHIFT) | (bucket << BUCKET_SHIFT) | statement;
  }

  /** In rows that Hive 2 wrote, the property is the bucket itself. */
  public static int bucketOf(int bucketProperty) {
    return bucketProperty >>> VERSION_SHIFT == 0
        ? bucketProperty
        : (bucketProperty >>> BUCKET_SHIFT) % MOST_BUCKETS_OR_STATEMENTS;
  }

  /** The write that added the row. */
  public long write() {
    return write;
  }

  public int bucketProperty() {
    return bucketProperty;
  }

  public long row() {
    return row;
  }

  @Override
  public int compareTo(RowId other) {
    if (write != other.write) {
      return Long.compare(write, other.write);
    }
    return bucketProperty != other.bucketProperty
        ? Integer.compare(bucketProperty, other.bucketProperty)
        : Long.compare(row, other.row);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof RowId && compareTo((RowId) other) == 0;
  }

  @Override
  public int hashCode() {
    return (Long.hashCode(write) * 8191 + bucketProperty) * 8191 + Long.hashCode(row);
  }

  @Override
  public String toString() {
    return write + "," + bucketProperty + "," + row;
  }
}
