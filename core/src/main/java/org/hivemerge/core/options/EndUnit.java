package org.hivemerge.core.options;

import java.time.temporal.ChronoUnit;
import java.util.Arrays;

/** How long before the next start an inclusive end lies. */
public enum EndUnit {
  DAY("day", ChronoUnit.DAYS),
  SECOND("second", ChronoUnit.SECONDS),
  MILLISECOND("millisecond", ChronoUnit.MILLIS),
  MICROSECOND("microsecond", ChronoUnit.MICROS),
  /** For boundaries that are plain integers. */
  ONE("1", ChronoUnit.FOREVER);

  private final String word;
  private final ChronoUnit duration;

  EndUnit(String word, ChronoUnit duration) {
    this.word = word;
    this.duration = duration;
  }

  public static EndUnit named(String text) {
    String[] words = Arrays.stream(values()).map(EndUnit::toString).toArray(String[]::new);
    return values()[Arrays.asList(words).indexOf(Syntax.choice(Option.INCLUSIVE_END, text, words))];
  }

  /** Only for a unit of time. */
  public ChronoUnit duration() {
    return duration;
  }

  /** The option's value. */
  @Override
  public String toString() {
    return word;
  }
}
