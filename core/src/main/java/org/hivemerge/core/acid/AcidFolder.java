package org.hivemerge.core.acid;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A folder of a transactional table or partition, such as {@code delta_0000007_0000007_0000}. */
public final class AcidFolder {
  /** What the folder's files hold. */
  public enum Kind {
    /** All rows up to its write id. */
    BASE,
    /** The rows that its writes added. */
    DELTA,
    /** The ids of the rows that its writes deleted. */
    DELETE_DELTA
  }

  /** Compactions and streams write folders that belong to no one statement. */
  public static final int NO_STATEMENT = -1;

  private static final Pattern BASE = Pattern.compile("base_(-?\\d{1,19})(?:_v(\\d{1,18}))?");
  private static final Pattern DELTA =
      Pattern.compile("(delete_)?delta_(\\d{1,18})_(\\d{1,18})(?:_(\\d{1,9}))?(?:_v(\\d{1,18}))?");

  private final String name;
  private final Kind kind;
  private final long firstWrite;
  private final long lastWrite;
  private final int statement;
  private final long compaction;

  private AcidFolder(
      String name, Kind kind, long firstWrite, long lastWrite, int statement, long compaction) {
    this.name = name;
    this.kind = kind;
    this.firstWrite = firstWrite;
    this.lastWrite = lastWrite;
    this.statement = statement;
    this.compaction = compaction;
  }

  /** Returns null for any other name. */
  public static @Nullable AcidFolder parse(String name) {
    Matcher base = BASE.matcher(name);
    if (base.matches()) {
      // Compacting nothing but a converted table's files gives the lowest long as the write id.
      long write = Math.max(0, Long.parseLong(base.group(1)));
      return new AcidFolder(name, Kind.BASE, 0, write, NO_STATEMENT, number(base.group(2), 0));
    }
    Matcher delta = DELTA.matcher(name);
    if (!delta.matches()) {
      return null;
    }
    return new AcidFolder(
        name,
        delta.group(1) == null ? Kind.DELTA : Kind.DELETE_DELTA,
        Long.parseLong(delta.group(2)),
        Long.parseLong(delta.group(3)),
        (int) number(delta.group(4), NO_STATEMENT),
        number(delta.group(5), 0));
  }

  /** The name of the folder that a statement writes. A base has no statement in its name. */
  public static String name(Kind kind, long write, int statement) {
    return kind == Kind.BASE
        ? String.format(Locale.ROOT, "base_%07d", write)
        : String.format(
            Locale.ROOT,
            "%s_%07d_%07d_%04d",
            kind.name().toLowerCase(Locale.ROOT),
            write,
            write,
            statement);
  }

  private static long number(@Nullable String digits, long otherwise) {
    return digits == null ? otherwise : Long.parseLong(digits);
  }

  public Kind kind() {
    return kind;
  }

  public long firstWrite() {
    return firstWrite;
  }

  public long lastWrite() {
    return lastWrite;
  }

  public int statement() {
    return statement;
  }

  /** The transaction of the Hive 4 compaction that wrote the folder, or 0. */
  public long compaction() {
    return compaction;
  }

  @Override
  public String toString() {
    return name;
  }
}
