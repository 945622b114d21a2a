package org.hivemerge.core.options;

import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Locale;

/** Finds the name that a user probably meant. */
public final class Spelling {
  private Spelling() {}

  public static String nearest(String typed, Collection<String> known) {
    String lowerCase =
        typed.substring(0, Math.min(typed.length(), Limits.NAME)).toLowerCase(Locale.ROOT);
    return Collections.min(known, Comparator.comparingInt(name -> editDistance(lowerCase, name)));
  }

  private static int editDistance(String a, String b) {
    int[] row = new int[b.length() + 1];
    for (int j = 0; j < row.length; j++) {
      row[j] = j;
    }
    for (int i = 1; i <= a.length(); i++) {
      int diagonal = row[0];
      row[0] = i;
      for (int j = 1; j < row.length; j++) {
        int replaced = diagonal + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(replaced, 1 + Math.min(row[j], row[j - 1]));
      }
    }
    return row[b.length()];
  }
}
