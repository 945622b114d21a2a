package org.hivemerge.spark.jobs;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Collections;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.sketch.BloomFilter;
import org.hivemerge.spark.store.Frames;
import org.jspecify.annotations.Nullable;

/** Lets the keys of a source through, and few others. It goes by the high half of a digest. */
final class KeyFilter implements LongPredicate, Serializable {
  static final KeyFilter ALL = new KeyFilter(null);

  private static final long serialVersionUID = 1L;

  /** Beyond that, it would cost the driver more to hold the keys than to shuffle all others. */
  private static final int MOST_ROWS = 4_000_000;

  private static final double FALSE_POSITIVES = 0.005;

  private final @Nullable Broadcast<BloomFilter> shared;
  private transient @Nullable BloomFilter own;

  private KeyFilter(@Nullable Broadcast<BloomFilter> shared) {
    this.shared = shared;
  }

  /** Takes packed {@link KeyedRow}s, and their number. */
  static KeyFilter of(JavaRDD<byte[]> source, long rows) {
    if (rows > MOST_ROWS) {
      return ALL;
    }
    BloomFilter filter = BloomFilter.create(rows + 1, FALSE_POSITIVES);
    source
        .mapPartitions(
            all -> {
              LongStream.Builder highs = LongStream.builder();
              all.forEachRemaining(row -> highs.add(KeyedRow.keyIn(row).high));
              return Collections.singleton(highs.build().toArray()).iterator();
            })
        .collect()
        .forEach(highs -> Arrays.stream(highs).forEach(filter::putLong));
    return new KeyFilter(Frames.context().broadcast(filter));
  }

  @Override
  public boolean test(long high) {
    if (own == null && shared != null) {
      own = shared.value();
    }
    return own == null || own.mightContainLong(high);
  }
}
