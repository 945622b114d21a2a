package org.hivemerge.core.acid;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The names of a bucket's files. A delete counts only if its file has the row's bucket. */
public final class BucketFiles {
  public static final int NO_BUCKET = -1;

  private static final Pattern OF_EVENTS = Pattern.compile("bucket_(\\d{1,9})(_\\d+)?");
  private static final Pattern OF_PLAIN_ROWS = Pattern.compile("(\\d{1,9})_\\d+(_copy_\\d+)*");

  private BucketFiles() {}

  /** Without the suffix for an attempt, which Hive 3 cannot read. */
  public static String eventFile(int bucket) {
    return String.format(Locale.ROOT, "bucket_%05d", bucket);
  }

  public static String plainFile(int bucket) {
    return String.format(Locale.ROOT, "%06d_0", bucket);
  }

  public static boolean holdsEvents(String fileName) {
    return OF_EVENTS.matcher(fileName).matches();
  }

  public static int bucketOf(String fileName) {
    Matcher events = OF_EVENTS.matcher(fileName);
    if (events.matches()) {
      return Integer.parseInt(events.group(1));
    }
    Matcher plain = OF_PLAIN_ROWS.matcher(fileName);
    return plain.matches() ? Integer.parseInt(plain.group(1)) : NO_BUCKET;
  }
}
