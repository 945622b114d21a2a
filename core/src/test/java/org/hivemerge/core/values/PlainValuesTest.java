package org.hivemerge.core.values;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class PlainValuesTest {
  private static final LocalDate DAY = LocalDate.of(2026, 1, 5);
  private static final LocalDateTime MORNING = DAY.atTime(6, 30);

  static List<Arguments> faithfulCasts() {
    return List.of(
        arguments(null, null),
        arguments("01", exact("1")),
        arguments(" +1.0 ", exact("1")),
        arguments("1.250", exact("1.25")),
        arguments("1e3", exact("1000")),
        arguments("0", 0.0),
        arguments("-0.0", -0.0),
        arguments("0.1", 0.1f),
        arguments("0.10000000000000001", 0.1),
        arguments("6.02e23", 6.02e23),
        arguments("NaN", Double.NaN),
        arguments("-Infinity", Float.NEGATIVE_INFINITY),
        arguments(0.1, 0.1f),
        arguments((double) 0.1f, 0.1f),
        arguments(0.1f, exact("0.1")),
        arguments(3.0, exact("3")),
        arguments(6.02e23, exact("602000000000000000000000")),
        arguments(exact("16777216"), 16777216f),
        arguments("TRUE", true),
        arguments("no", false),
        arguments(exact("1"), true),
        arguments(false, exact("0")),
        arguments("2026-1-5", DAY),
        arguments("2026-01-05 00:00:00.0", DAY),
        arguments(DAY.atStartOfDay(), DAY),
        arguments("2026-01-05T06:30:00Z", MORNING),
        arguments(new byte[] {'a'}, "a"));
  }

  static List<Arguments> lossyCasts() {
    return List.of(
        arguments("", null),
        arguments("1.9", exact("1")),
        arguments("1.255", exact("1.26")),
        arguments(exact("300"), exact("44")),
        arguments("1d", 1.0),
        arguments("1e400", Double.POSITIVE_INFINITY),
        arguments("1e-400", 0.0),
        arguments("3.14159265358979323846", Math.PI),
        arguments(exact("16777217"), 16777216f),
        arguments(exact("123456790"), 123456792f),
        arguments(exact("9007199254740993"), 9007199254740992.0),
        arguments(Math.PI, (float) Math.PI),
        arguments(1e300, Float.POSITIVE_INFINITY),
        arguments(Double.NaN, exact("0")),
        arguments(0x1p63, BigDecimal.valueOf(Long.MAX_VALUE)),
        arguments("nope", true),
        arguments("f", true),
        arguments("", false),
        arguments(exact("2"), true),
        arguments("abcd", "abc"),
        arguments("2026-02-30", LocalDate.of(2026, 3, 2)),
        arguments("2026-01-05 06:30:00", DAY),
        arguments(MORNING, DAY),
        arguments("2026-01-05T06:30:00+02:00", MORNING),
        arguments("2026-01-05T06:30:00Z", DAY.atStartOfDay()),
        arguments("2026-01-05 06:30:00.0000000001", MORNING),
        arguments(new byte[] {(byte) 0xff}, "\ufffd"));
  }

  @ParameterizedTest
  @MethodSource("faithfulCasts")
  void acceptsAnotherSpellingOfTheValue(Object original, Object cast) {
    assertThat(PlainValues.survived(original, cast)).isTrue();
  }

  @ParameterizedTest
  @MethodSource("lossyCasts")
  void noticesAChangedValue(Object original, Object cast) {
    assertThat(PlainValues.survived(original, cast)).isFalse();
  }

  @Property(seed = "1", tries = 20_000)
  void aPrintedFloatingValueSurvivesBeingRead(@ForAll long bits) {
    double wide = Double.longBitsToDouble(bits * 0x9E3779B97F4A7C15L);
    float narrow = Float.intBitsToFloat((int) bits * 0x9E3779B9);

    assertThat(PlainValues.survived(Double.toString(wide), wide)).as("%s", wide).isTrue();
    assertThat(PlainValues.survived(Float.toString(narrow), narrow)).as("%s", narrow).isTrue();
  }

  @Property(seed = "2", tries = 20_000)
  void anIntegerSurvivesADoubleOnlyIfItIsExact(@ForAll long number) {
    BigDecimal original = BigDecimal.valueOf(number);

    assertThat(PlainValues.survived(original, (double) number))
        .isEqualTo(new BigDecimal((double) number).compareTo(original) == 0);
  }

  @Test
  void showsKeysShortAndOnOneLine() {
    assertThat(PlainValues.showKey(List.of(exact("4711")), PlainValues::show)).isEqualTo("4711");
    assertThat(
            PlainValues.showKey(
                Arrays.asList("a\nb\r", null, new byte[] {-1}, DAY), PlainValues::show))
        .isEqualTo("('a\\nb\\u000d', NULL, X'ff', 2026-01-05)");
    assertThat(PlainValues.show("🐝".repeat(500))).isEqualTo("'" + "🐝".repeat(80) + "...'");
  }

  private static BigDecimal exact(String digits) {
    return new BigDecimal(digits);
  }
}
