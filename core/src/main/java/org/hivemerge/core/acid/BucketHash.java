package org.hivemerge.core.acid;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.schema.ColumnType.Kind;
import org.jspecify.annotations.Nullable;

/**
 * Finds the bucket that Hive would put a row in. Hive's joins and filters rely on it, so each
 * oddity of Hive's two hashes is kept.
 */
public final class BucketHash {
  private static final int MURMUR_SEED = 104729;

  private final List<ColumnType> types;
  private final int buckets;
  private final boolean isMurmur;

  /** Takes the table's property bucketing_version, which is 1 or 2. */
  public BucketHash(List<ColumnType> types, int buckets, int version) {
    this.types = types;
    this.buckets = buckets;
    this.isMurmur = version == 2;
  }

  /** Hive's hash of the other types depends on its time zone or on the sizes of its buffers. */
  public static boolean supports(ColumnType type) {
    Kind kind = type.kind();
    return kind == Kind.BOOLEAN
        || kind == Kind.INTEGER
        || kind == Kind.DECIMAL
        || kind == Kind.FLOATING
        || kind == Kind.TEXT
        || kind == Kind.DATE;
  }

  /** Takes text as UTF-8 bytes, a date as days since 1970, and a decimal as a BigDecimal. */
  public int bucketOf(@Nullable Object[] values) {
    int hash = 0;
    for (int i = 0; i < values.length; i++) {
      Object value = values[i];
      hash = 31 * hash + (value == null ? 0 : hash(types.get(i), value));
    }
    return (hash & Integer.MAX_VALUE) % buckets;
  }

  private int hash(ColumnType type, Object value) {
    if (value instanceof Boolean) {
      return (Boolean) value ? 1 : 0;
    }
    if (value instanceof byte[]) {
      return hashText(type, (byte[]) value);
    }
    if (value instanceof BigDecimal) {
      BigDecimal shortest = ((BigDecimal) value).stripTrailingZeros();
      BigDecimal stored = shortest.setScale(Math.max(0, shortest.scale()));
      return isMurmur
          ? murmur(ByteBuffer.wrap(stored.unscaledValue().toByteArray()))
          : stored.hashCode();
    }
    return isMurmur && !(value instanceof Byte) ? murmur(bytesOf(value)) : value.hashCode();
  }

  private int hashText(ColumnType type, byte[] text) {
    int length = text.length;
    if (type.isPadded()) {
      while (length > 0 && text[length - 1] == ' ') {
        length--;
      }
    }
    if (isMurmur) {
      return murmur(ByteBuffer.wrap(text, 0, length));
    }
    int hash = type.equals(ColumnType.STRING) ? 0 : 1;
    for (int i = 0; i < length; i++) {
      hash = 31 * hash + text[i];
    }
    return hash;
  }

  private static ByteBuffer bytesOf(Object number) {
    ByteBuffer bytes = ByteBuffer.allocate(Long.BYTES);
    if (number instanceof Short) {
      bytes.putShort((Short) number);
    } else if (number instanceof Integer) {
      bytes.putInt((Integer) number);
    } else if (number instanceof Long) {
      bytes.putLong((Long) number);
    } else if (number instanceof Float) {
      // Hive turns the bits into a number, and hashes the bits of that.
      bytes.putFloat((float) Float.floatToIntBits((Float) number));
    } else {
      bytes.putDouble((double) Double.doubleToLongBits((Double) number));
    }
    return ByteBuffer.wrap(bytes.array(), 0, bytes.position());
  }

  /** Austin Appleby's 32-bit MurmurHash3, except that Hive takes the last bytes as signed. */
  private static int murmur(ByteBuffer bytes) {
    int length = bytes.order(ByteOrder.LITTLE_ENDIAN).remaining();
    int hash = MURMUR_SEED;
    while (bytes.remaining() >= Integer.BYTES) {
      hash = Integer.rotateLeft(hash ^ scramble(bytes.getInt()), 13) * 5 + 0xe6546b64;
    }
    int tail = 0;
    for (int shift = 0; bytes.hasRemaining(); shift += Byte.SIZE) {
      tail ^= bytes.get() << shift;
    }
    hash ^= scramble(tail) ^ length;
    hash = (hash ^ (hash >>> 16)) * 0x85ebca6b;
    hash = (hash ^ (hash >>> 13)) * 0xc2b2ae35;
    return hash ^ (hash >>> 16);
  }

  private static int scramble(int block) {
    return Integer.rotateLeft(block * 0xcc9e2d51, 15) * 0x1b873593;
  }
}
