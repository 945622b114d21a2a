package org.hivemerge.it.review;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;

/** Seeded batches with few different values, so that keys come, repeat, change back and go. */
final class Feed {
  static final String COLUMNS = Shape.VALUES + ", op STRING, happened DATE, lsn INT";
  static final int KEYS = 150;

  private static final String[] TEXTS = {"x", "x", "y", "", "\\N"};

  private final Shape shape;
  private final Random random;
  private final Set<Integer> usedPlaces = new HashSet<>();

  Feed(Shape shape, long seed) {
    this.shape = shape;
    random = new Random(seed);
  }

  static String day(int number) {
    return LocalDate.of(2026, 1, 1).plusDays(number).toString();
  }

  /** Rows of the days from the first until the last, which is left out. */
  String[] batch(int first, int last) {
    List<String> rows = new ArrayList<>();
    for (int id = 0; id < KEYS; id++) {
      int count = shape.datesRows() ? random.nextInt(4) : Math.min(random.nextInt(3), 1);
      for (int day : random.ints(count, first, last).distinct().toArray()) {
        rows.add(
            String.join(
                "|",
                "" + id,
                text(),
                "" + random.nextInt(2),
                text(),
                random.nextInt(5) == 0 ? "D" : "U",
                day(day),
                "" + placeOn(day)));
      }
    }
    return rows.toArray(String[]::new);
  }

  /** The options of a batch whose first day this is. */
  String[] options(int day) {
    List<String> options = new ArrayList<>(List.of("delete_when=op = 'D'", "new_columns=ignore"));
    if (!shape.datesRows()) {
      options.add("as_of=" + day(day));
    }
    return options.toArray(String[]::new);
  }

  /** A place in the log that no other row has. Within five days, the log is in no order of time. */
  private int placeOn(int day) {
    int place;
    do {
      place = day / 5 * 100_000 + random.nextInt(100_000);
    } while (!usedPlaces.add(place));
    return place;
  }

  private String text() {
    return TEXTS[random.nextInt(TEXTS.length)];
  }
}
