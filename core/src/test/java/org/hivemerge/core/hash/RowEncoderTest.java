package org.hivemerge.core.hash;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class RowEncoderTest {
  @Test
  void givesTheDocumentedExample() {
    RowEncoder row = encode(1L, "a");

    assertThat(HexFormat.of().formatHex(row.encoding()))
        .isEqualTo("020100000000000000050100000061");
    assertThat(row.hash64()).isEqualTo(1634828803510323532L);
    assertThat(row.hash128()).isEqualTo("28d7bbed1b822ce8c9a6fa69f92d3c3f");
  }

  @Test
  void hashesOnlyNullsAsXxh3OfNothing() {
    assertThat(encode(null, null).hash64()).isEqualTo(0x2d06800538d394c2L);
    assertThat(encode(null, null).hash128()).isEqualTo("99aa06d3014798d86001c324468d497f");
  }

  @Test
  void separatesWhatHivesHashConfuses() {
    assertThat(
            List.of(
                    encode((Object) null),
                    encode(""),
                    encode(0L),
                    encode(0.0),
                    encode("Aa"),
                    encode("BB"),
                    encode(1L, 0L),
                    encode(0L, 31L),
                    encode("ab", "c"),
                    encode("a", "bc"),
                    encode(null, "a"),
                    encode("a", null),
                    encode("a "))
                .stream()
                .map(RowEncoder::hash64))
        .doesNotHaveDuplicates();
  }

  @Test
  void hasOneZeroAndOneNaN() {
    assertThat(encode(-0.0).encoding()).isEqualTo(encode(0.0).encoding());
    assertThat(encode(Double.longBitsToDouble(0xfff8000000000123L)).encoding())
        .isEqualTo(encode(Double.NaN).encoding());
  }

  @Test
  void forgetsTheLastRow() {
    RowEncoder row = encode("x".repeat(100_000), null);
    row.startRow();
    row.putInteger(7);

    assertThat(row.hash64()).isEqualTo(encode(7L).hash64());
  }

  @Property(seed = "1")
  void aNumberIgnoresItsType(
      @ForAll long unscaled,
      @ForAll @IntRange(max = 18) int scale,
      @ForAll @IntRange(max = 19) int zeros) {
    RowEncoder fromLong = new RowEncoder();
    fromLong.putDecimal(unscaled, scale);

    assertThat(encode(BigDecimal.valueOf(unscaled, scale).setScale(scale + zeros)).encoding())
        .isEqualTo(fromLong.encoding());
    assertThat(encode(BigDecimal.valueOf(unscaled).setScale(zeros)).encoding())
        .isEqualTo(encode(unscaled).encoding());
  }

  @Property(seed = "2", tries = 20_000)
  void rowsEncodeAlikeExactlyIfTheyDifferInLastNullsOnly(
      @ForAll("rows") List<Object> a, @ForAll("rows") List<Object> b) {
    assertThat(Arrays.equals(encode(a.toArray()).encoding(), encode(b.toArray()).encoding()))
        .isEqualTo(withoutLastNulls(a).equals(withoutLastNulls(b)));
  }

  @Property(seed = "3")
  void aMapIgnoresItsOrder(@ForAll Map<String, Long> map, @ForAll Random random) {
    List<String> keys = new ArrayList<>(map.keySet());
    Collections.shuffle(keys, random);
    Map<String, Long> shuffled = new LinkedHashMap<>();
    keys.forEach(key -> shuffled.put(key, map.get(key)));

    assertThat(encode(shuffled).encoding()).isEqualTo(encode(map).encoding());
  }

  /** Few and similar values, so that near misses are common. */
  @Provide
  Arbitrary<List<Object>> rows() {
    Arbitrary<Object> plain = Arbitraries.<Object>of("", "\0", "a", 0L, 5L).injectNull(0.3);
    return Arbitraries.<Object>oneOf(plain, plain.list().ofMaxSize(2)).list().ofMaxSize(3);
  }

  private static List<Object> withoutLastNulls(List<Object> row) {
    int size = row.size();
    while (size > 0 && row.get(size - 1) == null) {
      size--;
    }
    return row.subList(0, size);
  }

  private static RowEncoder encode(Object... values) {
    RowEncoder row = new RowEncoder();
    for (Object value : values) {
      put(value, row);
    }
    return row;
  }

  private static void put(Object value, RowEncoder row) {
    if (value instanceof Long number) {
      row.putInteger(number);
    } else if (value instanceof BigDecimal number) {
      row.putDecimal(number);
    } else if (value instanceof Double number) {
      row.putFloating(number);
    } else if (value instanceof String text) {
      row.putText(text.getBytes(UTF_8), text.getBytes(UTF_8).length);
    } else if (value instanceof List<?> list) {
      row.putArray(list.size(), i -> put(list.get(i), row));
    } else if (value instanceof Map<?, ?> map) {
      List<?> keys = new ArrayList<>(map.keySet());
      row.putMap(
          keys.size(),
          i -> {
            put(keys.get(i), row);
            put(map.get(keys.get(i)), row);
          });
    } else {
      row.putNull();
    }
  }
}
