package org.hivemerge.spark.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import org.hivemerge.spark.store.RowAddress;
import org.jspecify.annotations.Nullable;

/** Packs the fields of a small record, which then passes through Spark as plain bytes. */
final class Packer {
  static final byte NULL = 0;
  static final byte NUMBER = 1;
  static final byte DAY = 2;
  static final byte TIME = 3;

  private ByteBuffer bytes = ByteBuffer.allocate(128);

  Packer number(long value) {
    room(Long.BYTES).putLong(value);
    return this;
  }

  Packer small(int value) {
    room(1).put((byte) value);
    return this;
  }

  Packer flag(boolean value) {
    return small(value ? 1 : 0);
  }

  Packer optional(@Nullable Long value) {
    return value == null ? small(NULL) : small(NUMBER).number(value);
  }

  /** Takes a boundary's plain value. */
  Packer time(@Nullable Object value) {
    if (value instanceof LocalDate) {
      return small(DAY).number(((LocalDate) value).toEpochDay());
    }
    if (value instanceof LocalDateTime) {
      Instant time = ((LocalDateTime) value).toInstant(ZoneOffset.UTC);
      return small(TIME).number(time.getEpochSecond()).number(time.getNano());
    }
    return optional(value == null ? null : ((BigDecimal) value).longValueExact());
  }

  Packer text(@Nullable String value) {
    flag(value != null);
    if (value != null) {
      byte[] utf8 = value.getBytes(UTF_8);
      room(Integer.BYTES + utf8.length).putInt(utf8.length).put(utf8);
    }
    return this;
  }

  Packer place(@Nullable RowAddress place) {
    if (place == null) {
      return flag(false);
    }
    return flag(true)
        .number(place.address)
        .text(place.partition)
        .number(place.id.write())
        .number(place.id.bucketProperty())
        .number(place.id.row());
  }

  byte[] bytes() {
    return Arrays.copyOf(bytes.array(), bytes.position());
  }

  private ByteBuffer room(int needed) {
    if (bytes.remaining() < needed) {
      bytes =
          ByteBuffer.allocate(2 * bytes.capacity() + needed)
              .put(bytes.array(), 0, bytes.position());
    }
    return bytes;
  }
}
