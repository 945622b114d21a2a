package org.hivemerge.spark.values;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.Base64;
import java.util.function.Consumer;
import org.apache.orc.TypeDescription;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.unsafe.types.UTF8String;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.hash.RowEncoder;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.schema.StoredTimes;
import org.hivemerge.core.values.CellText;
import org.hivemerge.core.values.PlainCasts;
import org.hivemerge.core.values.PlainValues;
import org.jspecify.annotations.Nullable;

/** A type that is not nested. It converts between Spark's values and {@link PlainValues}. */
public final class PlainType extends ValueType {
  private static final int DIGITS_IN_A_LONG = 18;

  private final TypeDescription.Category category;
  private final ColumnType type;
  private final ZoneId zone;

  PlainType(TypeDescription stored, DataType sparkType, ZoneId zone) {
    super(sparkType);
    category = stored.getCategory();
    type = ColumnType.parse(stored.toString());
    this.zone = sparkType.equals(DataTypes.TimestampType) ? zone.normalized() : ZoneOffset.UTC;
  }

  /** Quotes a text as Hive's JSON does. */
  public static String quoted(String text) {
    StringBuilder json = new StringBuilder("\"");
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      int escape = "\"\\\b\f\n\r\t".indexOf(c);
      if (escape >= 0) {
        json.append('\\').append("\"\\bfnrt".charAt(escape));
      } else {
        json.append(c < ' ' ? String.format("\\u%04x", (int) c) : String.valueOf(c));
      }
    }
    return json.append('"').toString();
  }

  public @Nullable Object plain(@Nullable Object value) {
    return value == null ? null : plainOfPresent(value);
  }

  /** The reverse, for a value that fits the type. */
  public @Nullable Object ofPlain(@Nullable Object plain) {
    if (plain == null) {
      return null;
    }
    switch (category) {
      case BYTE:
        return ((BigDecimal) plain).byteValue();
      case SHORT:
        return ((BigDecimal) plain).shortValue();
      case INT:
        return ((BigDecimal) plain).intValue();
      case LONG:
        return ((BigDecimal) plain).longValue();
      case DECIMAL:
        return Decimal.apply((BigDecimal) plain, type.size(), type.scale());
      case CHAR:
        // A partition's name has the padding.
        return UTF8String.fromString((String) plain).rpad(type.size(), UTF8String.fromString(" "));
      case STRING:
      case VARCHAR:
        return UTF8String.fromString((String) plain);
      case DATE:
        return Math.toIntExact(((LocalDate) plain).toEpochDay());
      case TIMESTAMP:
        return ofTime((LocalDateTime) plain);
      default:
        return plain;
    }
  }

  @Override
  Object getPresent(SpecializedGetters row, int ordinal) {
    switch (category) {
      case BOOLEAN:
        return row.getBoolean(ordinal);
      case BYTE:
        return row.getByte(ordinal);
      case SHORT:
        return row.getShort(ordinal);
      case INT:
      case DATE:
        return row.getInt(ordinal);
      case LONG:
        return row.getLong(ordinal);
      case FLOAT:
        return row.getFloat(ordinal);
      case DOUBLE:
        return row.getDouble(ordinal);
      case DECIMAL:
        return row.getDecimal(ordinal, type.size(), type.scale());
      case BINARY:
        return row.getBinary(ordinal);
      case TIMESTAMP:
        return isExact() ? row.getBinary(ordinal) : (Object) row.getLong(ordinal);
      default:
        return row.getUTF8String(ordinal);
    }
  }

  @Override
  void hashPresent(SpecializedGetters row, int ordinal, RowEncoder encoder) {
    switch (category) {
      case BOOLEAN:
        encoder.putBoolean(row.getBoolean(ordinal));
        break;
      case BYTE:
        encoder.putInteger(row.getByte(ordinal));
        break;
      case SHORT:
        encoder.putInteger(row.getShort(ordinal));
        break;
      case INT:
        encoder.putInteger(row.getInt(ordinal));
        break;
      case LONG:
        encoder.putInteger(row.getLong(ordinal));
        break;
      case FLOAT:
        encoder.putFloating(row.getFloat(ordinal));
        break;
      case DOUBLE:
        encoder.putFloating(row.getDouble(ordinal));
        break;
      case DECIMAL:
        hashDecimal(row.getDecimal(ordinal, type.size(), type.scale()), encoder);
        break;
      case BINARY:
        byte[] bytes = row.getBinary(ordinal);
        encoder.putBinary(bytes, bytes.length);
        break;
      case DATE:
        encoder.putDate(row.getInt(ordinal));
        break;
      case TIMESTAMP:
        if (isExact()) {
          byte[] time = row.getBinary(ordinal);
          encoder.putTimestamp(ExactTime.second(time), ExactTime.nano(time));
        } else {
          long micros = row.getLong(ordinal);
          encoder.putTimestamp(secondOf(micros), ExactTime.nanoOf(micros));
        }
        break;
      default:
        hashText(row.getUTF8String(ordinal), encoder);
    }
  }

  @Override
  String cellText(Object value) {
    return CellText.of(
        value instanceof UTF8String ? unpadded(value).getBytes() : plainOfPresent(value));
  }

  @Override
  @Nullable Object ofCellText(String text) {
    return category == TypeDescription.Category.STRING
        ? UTF8String.fromBytes(CellText.bytesOf(text))
        : ofPlain(CellText.read(text, type));
  }

  @Override
  String jsonOfPresent(Object value) {
    Object plain = plainOfPresent(value);
    if (plain instanceof byte[]) {
      return quoted(Base64.getEncoder().encodeToString((byte[]) plain));
    }
    if (plain instanceof BigDecimal) {
      return CellText.of(plain);
    }
    return plain instanceof Number || plain instanceof Boolean
        ? plain.toString()
        : quoted(PlainCasts.print(plain));
  }

  @Override
  public String shown(Object value) {
    Object plain = plainOfPresent(value);
    if (plain instanceof byte[]) {
      return Base64.getEncoder().encodeToString((byte[]) plain);
    }
    return plain instanceof BigDecimal ? CellText.of(plain) : PlainCasts.print(plain);
  }

  @Override
  public @Nullable Object adopt(Object value, ValueType from, Consumer<Object> onPart) {
    if (!type.isTime()) {
      return value;
    }
    if (value instanceof Integer && StoredTimes.allKeepDay((Integer) value)) {
      return value;
    }
    if (value instanceof Long && isExact()) {
      long second = ((PlainType) from).secondOf((Long) value);
      if (StoredTimes.allKeepSecond(second)) {
        return ExactTime.of(second, ExactTime.nanoOf((Long) value));
      }
    }
    Object time = ((PlainType) from).plainOfPresent(value);
    onPart.accept(time);
    return ofPlain(time);
  }

  private Object plainOfPresent(Object value) {
    switch (type.kind()) {
      case INTEGER:
        return BigDecimal.valueOf(((Number) value).longValue());
      case DECIMAL:
        return ((Decimal) value).toJavaBigDecimal();
      case TEXT:
        return unpadded(value).toString();
      case DATE:
        return LocalDate.ofEpochDay((Integer) value);
      case TIMESTAMP:
        return timeOf(value);
      default:
        return value;
    }
  }

  void hashText(UTF8String value, RowEncoder encoder) {
    ByteBuffer text = unpadded(value).getByteBuffer();
    encoder.putText(text.array(), text.arrayOffset() + text.position(), text.remaining());
  }

  private static void hashDecimal(Decimal number, RowEncoder encoder) {
    if (number.precision() <= DIGITS_IN_A_LONG) {
      encoder.putDecimal(number.toUnscaledLong(), number.scale());
    } else {
      encoder.putDecimal(number.toJavaBigDecimal());
    }
  }

  private UTF8String unpadded(Object text) {
    return category == TypeDescription.Category.CHAR
        ? ((UTF8String) text).trimRight()
        : (UTF8String) text;
  }

  private LocalDateTime timeOf(Object value) {
    if (isExact()) {
      return LocalDateTime.ofEpochSecond(
          ExactTime.second((byte[]) value), ExactTime.nano((byte[]) value), ZoneOffset.UTC);
    }
    return LocalDateTime.ofEpochSecond(
        secondOf((Long) value), ExactTime.nanoOf((Long) value), ZoneOffset.UTC);
  }

  /** The second of the wall clock, counted as if it were UTC. */
  long secondOf(long micros) {
    long second = Math.floorDiv(micros, ExactTime.MICROS_PER_SECOND);
    ZoneOffset offset =
        zone instanceof ZoneOffset
            ? (ZoneOffset) zone
            : zone.getRules().getOffset(Instant.ofEpochSecond(second));
    return second + offset.getTotalSeconds();
  }

  private Object ofTime(LocalDateTime wallClock) {
    if (isExact()) {
      return exact(wallClock);
    }
    int nano = wallClock.get(ChronoField.NANO_OF_SECOND);
    if (nano % 1000 != 0) {
      throw Refusal.of(
          ErrorCode.MERGE_LOSSY_VALUE,
          "Spark's TIMESTAMP cannot hold the time "
              + wallClock
              + ", which has nanoseconds. Cut them off.");
    }
    return wallClock.toEpochSecond(ZoneOffset.UTC) * ExactTime.MICROS_PER_SECOND + nano / 1000;
  }

  private static byte[] exact(LocalDateTime wallClock) {
    return ExactTime.of(
        wallClock.toEpochSecond(ZoneOffset.UTC), wallClock.get(ChronoField.NANO_OF_SECOND));
  }

  private boolean isExact() {
    return sparkType instanceof BinaryType;
  }
}
