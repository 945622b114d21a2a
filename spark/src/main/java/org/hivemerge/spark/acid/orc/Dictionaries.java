package org.hivemerge.spark.acid.orc;

import java.util.EnumSet;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.orc.TypeDescription;
import org.apache.orc.TypeDescription.Category;

/**
 * Chooses how ORC keeps a text column's values. Its default is a sorted tree, which no reader
 * needs. A hash table is quicker, but takes over 2 MB while it is still empty.
 */
final class Dictionaries {
  private static final int MOST_HASH_TABLES_PER_TASK = 50;
  private static final Set<Category> TEXT =
      EnumSet.of(Category.STRING, Category.VARCHAR, Category.CHAR);

  private Dictionaries() {}

  /** The settings for a file of new rows. */
  static Configuration forInserts(TypeDescription row, Configuration given) {
    long texts =
        IntStream.rangeClosed(row.getId(), row.getMaximumId())
            .filter(id -> TEXT.contains(row.findSubtype(id).getCategory()))
            .count();
    if (texts > MOST_HASH_TABLES_PER_TASK) {
      return given;
    }
    Configuration hashing = new Configuration(given);
    hashing.setIfUnset("orc.dictionary.implementation", "hash");
    return hashing;
  }
}
