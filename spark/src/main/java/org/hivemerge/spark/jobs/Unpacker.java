package org.hivemerge.spark.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Objects;
import org.hivemerge.core.acid.RowId;
import org.hivemerge.core.values.Cells;
import org.hivemerge.spark.store.RowAddress;
import org.jspecify.annotations.Nullable;

/** Reads what a {@link Packer} has packed, in the same order. */
final class Unpacker {
  private final ByteBuffer bytes;

  Unpacker(byte[] packed) {
    bytes = ByteBuffer.wrap(packed);
  }

  long number() {
    return bytes.getLong();
  }

  int small() {
    return bytes.get();
  }

  boolean flag() {
    return small() != 0;
  }

  @Nullable Long optional() {
    return flag() ? number() : null;
  }

  @Nullable Object time() {
    switch (small()) {
      case Packer.NUMBER:
        return BigDecimal.valueOf(number());
      case Packer.DAY:
        return LocalDate.ofEpochDay(number());
      case Packer.TIME:
        return LocalDateTime.ofEpochSecond(number(), (int) number(), ZoneOffset.UTC);
      default:
        return null;
    }
  }

  @Nullable String text() {
    if (!flag()) {
      return null;
    }
    byte[] utf8 = new byte[bytes.getInt()];
    bytes.get(utf8);
    return new String(utf8, UTF_8);
  }

  Cells cells() {
    return Cells.parse(Objects.requireNonNull(text()));
  }

  @Nullable RowAddress place() {
    return flag()
        ? new RowAddress(
            number(), Objects.requireNonNull(text()), new RowId(number(), (int) number(), number()))
        : null;
  }
}
