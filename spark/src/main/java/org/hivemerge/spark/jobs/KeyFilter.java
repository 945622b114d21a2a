package org.hivemerge.spark.jobs;

import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.spark.HashPartitioner;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.sketch.BloomFilter;
import org.hivemerge.spark.store.Frames;
import org.hivemerge.spark.store.Iterators;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/**
 * Lets the keys of a source through, and few others. It goes by the high half of a digest, and
 * consists of bloom filters that tasks build side by side.
 */
final class KeyFilter implements LongPredicate, Serializable {
  static final KeyFilter ALL = new KeyFilter(null);

  private static final long serialVersionUID = 1L;
  private static final int KEYS_PER_PART = 500_000;
  private static final int KEYS_PER_MESSAGE = 4096;

  // They let 0.5% and 40% of the other keys through.
  private static final int MOST_BITS_PER_KEY = 11;
  private static final int LEAST_BITS_PER_KEY = 2;

  /** With that much room, a small batch lets almost no key of a huge target through. */
  private static final int SPARE_KEYS = 100_000;

  /** Half of what a driver takes from its tasks by default. */
  private static final long MOST_BYTES = 512L << 20;

  /** The driver holds it three times while it sends it. */
  private static final int SHARES_OF_HEAP = 16;

  private final @Nullable Broadcast<BloomFilter[]> shared;
  private transient BloomFilter @Nullable [] parts;

  private KeyFilter(@Nullable Broadcast<BloomFilter[]> shared) {
    this.shared = shared;
  }

  /** Takes packed {@link KeyedRow}s, and their number. */
  static KeyFilter of(JavaRDD<byte[]> source, long rows) {
    long bitsPerKey = Math.min(MOST_BITS_PER_KEY, mostBytes() * Byte.SIZE / (rows + 1));
    if (bitsPerKey < LEAST_BITS_PER_KEY) {
      return ALL;
    }
    int count = Math.toIntExact(rows / KEYS_PER_PART + 1);
    long keysEach = (rows + SPARE_KEYS) / count;
    JavaPairRDD<Integer, long[]> keys = source.mapPartitionsToPair(own -> inMessages(own, count));
    List<BloomFilter> built =
        (count == 1 ? keys.coalesce(1) : keys.partitionBy(new HashPartitioner(count)))
            .mapPartitions(
                messages -> {
                  BloomFilter part = BloomFilter.create(keysEach, keysEach * bitsPerKey);
                  messages.forEachRemaining(
                      message -> Arrays.stream(message._2()).forEach(part::putLong));
                  return Collections.singleton(part).iterator();
                })
            .collect();
    return built.isEmpty()
        ? ALL
        : new KeyFilter(Frames.context().broadcast(built.toArray(new BloomFilter[0])));
  }

  @Override
  public boolean test(long high) {
    if (parts == null && shared != null) {
      parts = shared.value();
    }
    return parts == null || parts[partOf(high, parts.length)].mightContainLong(high);
  }

  private static long mostBytes() {
    SparkContext spark = Frames.context().sc();
    long heap = Runtime.getRuntime().maxMemory();
    long least = spark.isLocal() ? heap : Math.min(heap, (long) spark.executorMemory() << 20);
    return Math.min(MOST_BYTES, least / SHARES_OF_HEAP);
  }

  /** Gives the keys of each part, a few thousand at a time. */
  private static Iterator<Tuple2<Integer, long[]>> inMessages(Iterator<byte[]> rows, int parts) {
    Deque<Tuple2<Integer, long[]>> ready = new ArrayDeque<>();
    return Iterators.from(
        () -> {
          if (ready.isEmpty() && rows.hasNext()) {
            LongStream.Builder[] keys =
                Stream.generate(LongStream::builder)
                    .limit(parts)
                    .toArray(LongStream.Builder[]::new);
            for (int i = 0; i < KEYS_PER_MESSAGE * parts && rows.hasNext(); i++) {
              long high = KeyedRow.keyIn(rows.next()).high;
              keys[partOf(high, parts)].add(high);
            }
            for (int part = 0; part < parts; part++) {
              ready.add(new Tuple2<>(part, keys[part].build().toArray()));
            }
          }
          return ready.poll();
        });
  }

  private static int partOf(long high, int parts) {
    return (int) (((high >>> Integer.SIZE) * parts) >>> Integer.SIZE);
  }
}
