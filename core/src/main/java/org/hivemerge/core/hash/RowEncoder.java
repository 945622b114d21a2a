package org.hivemerge.core.hash;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;
import net.openhft.hashing.LongHashFunction;
import net.openhft.hashing.LongTupleHashFunction;

/**
 * Encodes a row as docs/reference/row-hash.md describes, and hashes it. Users store these hashes,
 * so the bytes never change. One encoder serves one thread, row after row.
 */
public final class RowEncoder {
  private static final byte NULL = 0x00;
  private static final byte BOOLEAN = 0x01;
  private static final byte INTEGER = 0x02;
  private static final byte DECIMAL = 0x03;
  private static final byte FLOATING = 0x04;
  private static final byte TEXT = 0x05;
  private static final byte BINARY = 0x06;
  private static final byte DATE = 0x07;
  private static final byte TIMESTAMP = 0x08;
  private static final byte INSTANT = 0x09;
  private static final byte MONTHS = 0x0A;
  private static final byte DURATION = 0x0B;
  private static final byte ARRAY = 0x0C;
  private static final byte MAP = 0x0D;
  private static final byte STRUCT = 0x0E;
  private static final byte UNION = 0x0F;
  private static final byte END = (byte) 0xFF;

  private static final LongHashFunction XXH3_64 = LongHashFunction.xx3();
  private static final LongTupleHashFunction XXH3_128 = LongTupleHashFunction.xx128();
  private static final char[] HEX_DIGITS = "0123456789abcdef".toCharArray();

  private ByteBuffer bytes = ByteBuffer.allocate(1024).order(ByteOrder.LITTLE_ENDIAN);

  /** NULLs are held back until a value follows, because a row or struct drops its last ones. */
  private int heldNulls;

  public void startRow() {
    bytes.clear();
    heldNulls = 0;
  }

  public void putNull() {
    heldNulls++;
  }

  public void putBoolean(boolean value) {
    tag(BOOLEAN, 1).put((byte) (value ? 1 : 0));
  }

  public void putInteger(long value) {
    tag(INTEGER, 8).putLong(value);
  }

  /** Puts {@code unscaled} times ten to the power of {@code -scale}, for a scale from 0 to 38. */
  public void putDecimal(long unscaled, int scale) {
    while (scale > 0 && unscaled % 10 == 0) {
      unscaled /= 10;
      scale--;
    }
    if (scale == 0) {
      putInteger(unscaled);
    } else {
      putWideDecimal(unscaled, unscaled >> 63, scale);
    }
  }

  /** Puts a number that fits one of Hive's DECIMAL types. */
  public void putDecimal(BigDecimal value) {
    BigDecimal stripped = value.stripTrailingZeros();
    int scale = Math.max(stripped.scale(), 0);
    BigInteger unscaled = stripped.setScale(scale).unscaledValue();
    if (unscaled.bitLength() < Long.SIZE) {
      putDecimal(unscaled.longValue(), scale);
    } else {
      putWideDecimal(unscaled.longValue(), unscaled.shiftRight(Long.SIZE).longValueExact(), scale);
    }
  }

  public void putFloating(double value) {
    // Adding 0.0 turns -0.0 into 0.0, and doubleToLongBits gives all NaNs one pattern.
    tag(FLOATING, 8).putLong(Double.doubleToLongBits(value + 0.0));
  }

  public void putText(byte[] utf8, int length) {
    putText(utf8, 0, length);
  }

  public void putText(byte[] utf8, int start, int length) {
    tag(TEXT, 4 + length).putInt(length).put(utf8, start, length);
  }

  /** Puts a CHAR value, which counts without its padding. */
  public void putPaddedText(byte[] utf8, int length) {
    while (length > 0 && utf8[length - 1] == ' ') {
      length--;
    }
    putText(utf8, length);
  }

  public void putBinary(byte[] value, int length) {
    tag(BINARY, 4 + length).putInt(length).put(value, 0, length);
  }

  public void putDate(int epochDay) {
    tag(DATE, 4).putInt(epochDay);
  }

  /** Puts a wall-clock time, counted as if it were UTC. */
  public void putTimestamp(long epochSecond, int nano) {
    tag(TIMESTAMP, 12).putLong(epochSecond).putInt(nano);
  }

  public void putInstant(long epochSecond, int nano) {
    tag(INSTANT, 12).putLong(epochSecond).putInt(nano);
  }

  public void putMonths(int months) {
    tag(MONTHS, 4).putInt(months);
  }

  /** Puts a length of time. Either part may be negative. */
  public void putDuration(long seconds, int nanos) {
    tag(DURATION, 12)
        .putLong(seconds + Math.floorDiv(nanos, 1_000_000_000))
        .putInt(Math.floorMod(nanos, 1_000_000_000));
  }

  /** Puts an array, of which {@code putElement} puts the element at each index. */
  public void putArray(int size, IntConsumer putElement) {
    tag(ARRAY, 0);
    for (int i = 0; i < size; i++) {
      putElement.accept(i);
    }
    tag(END, 0);
  }

  /** Puts a struct, of which {@code putField} puts the field at each index. */
  public void putStruct(int size, IntConsumer putField) {
    tag(STRUCT, 0);
    for (int i = 0; i < size; i++) {
      putField.accept(i);
    }
    heldNulls = 0;
    tag(END, 0);
  }

  /** Puts a map, of which {@code putEntry} puts the key and then the value at each index. */
  public void putMap(int size, IntConsumer putEntry) {
    int start = tag(MAP, 0).position();
    List<byte[]> entries = new ArrayList<>(size);
    for (int i = 0; i < size; i++) {
      putEntry.accept(i);
      releaseNulls(0);
      entries.add(Arrays.copyOfRange(bytes.array(), start, bytes.position()));
      bytes.position(start);
    }
    entries.sort(RowEncoder::compareUnsigned);
    for (byte[] entry : entries) {
      releaseNulls(entry.length).put(entry);
    }
    tag(END, 0);
  }

  public void putUnion(byte alternative, Runnable putValue) {
    tag(UNION, 1).put(alternative);
    putValue.run();
    releaseNulls(0);
  }

  public long hash64() {
    return XXH3_64.hashBytes(bytes.array(), 0, bytes.position());
  }

  /** The 128-bit hash as 32 hex digits, the most significant first. */
  public String hash128() {
    return hex(halvesOfHash128());
  }

  /** The same as two numbers, the less significant first. */
  public long[] halvesOfHash128() {
    return XXH3_128.hashBytes(bytes.array(), 0, bytes.position());
  }

  public static String hex(long... lowThenHigh) {
    char[] hex = new char[32];
    for (int i = 0; i < hex.length; i++) {
      hex[31 - i] = HEX_DIGITS[(int) (lowThenHigh[i / 16] >>> (4 * (i % 16))) & 0xF];
    }
    return new String(hex);
  }

  byte[] encoding() {
    return Arrays.copyOf(bytes.array(), bytes.position());
  }

  private void putWideDecimal(long low, long high, int scale) {
    tag(DECIMAL, 17).put((byte) scale).putLong(low).putLong(high);
  }

  private ByteBuffer tag(byte tag, int payload) {
    return releaseNulls(1 + payload).put(tag);
  }

  /** Writes the held NULLs, and makes room for what follows them. */
  private ByteBuffer releaseNulls(int following) {
    int needed = heldNulls + following;
    if (bytes.remaining() < needed) {
      ByteBuffer larger =
          ByteBuffer.allocate(Math.max(2 * bytes.capacity(), bytes.position() + needed));
      bytes = larger.order(ByteOrder.LITTLE_ENDIAN).put(bytes.array(), 0, bytes.position());
    }
    for (; heldNulls > 0; heldNulls--) {
      bytes.put(NULL);
    }
    return bytes;
  }

  private static int compareUnsigned(byte[] a, byte[] b) {
    for (int i = 0; i < Math.min(a.length, b.length); i++) {
      if (a[i] != b[i]) {
        return Byte.toUnsignedInt(a[i]) - Byte.toUnsignedInt(b[i]);
      }
    }
    return a.length - b.length;
  }
}
