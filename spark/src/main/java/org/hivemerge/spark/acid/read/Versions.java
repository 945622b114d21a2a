package org.hivemerge.spark.acid.read;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.spark.acid.metastore.ConnectorOptions;
import org.jspecify.annotations.Nullable;

/** Which state of a table a scan reads, or between which two states it reads the changes. */
public final class Versions implements Serializable {
  public static final Versions LATEST = new Versions(null, null);

  private static final long serialVersionUID = 1L;
  private static final String AS_OF = "versionAsOf";
  private static final String FROM = "from_version";
  private static final String TO = "to_version";

  private final @Nullable Long from;
  private final @Nullable Long to;

  private Versions(@Nullable Long from, @Nullable Long to) {
    this.from = from;
    this.to = to;
  }

  public static Versions asOf(String version) {
    return new Versions(null, parse("VERSION AS OF", version));
  }

  /** Takes its own options out of a map that ignores letter case. */
  public static Versions takeFrom(Map<String, String> options) {
    Long asOf = parse(AS_OF, options.remove(AS_OF));
    Long from = parse(FROM, options.remove(FROM));
    Long to = parse(TO, options.remove(TO));
    if (from == null ? to != null : asOf != null) {
      throw Refusal.of(
          ErrorCode.MERGE_BAD_OPTION,
          String.format(
              "Give %s to read a version, or %s and perhaps %s to read changes.", AS_OF, FROM, TO));
    }
    if (from != null && to != null && to < from) {
      throw ConnectorOptions.bad(TO, to.toString(), "a version from " + from + " on");
    }
    return from == null && asOf == null ? LATEST : new Versions(from, from == null ? asOf : to);
  }

  /** A catalog's table has its columns before it sees the options, and must not ignore them. */
  public static void refuseChangesIn(CaseInsensitiveStringMap options) {
    if (options.containsKey(FROM) || options.containsKey(TO)) {
      throw Refusal.of(
          ErrorCode.MERGE_BAD_OPTION,
          "Only format(\"hive-acid\") with the option table reads changes. Use that with load().");
    }
  }

  public boolean isLatest() {
    return from == null && to == null;
  }

  public boolean areChanges() {
    return from != null;
  }

  List<Split> splits(LockedTable locked) {
    long last = to == null ? locked.snapshot.writes().latestVersion() : to;
    VersionFiles files = new VersionFiles(locked, from == null ? last : from, last);
    files.requireAllPartitions();
    return from == null ? files.rows(Split.Rows.ALL, Split.Sizes.ofSession()) : files.changes();
  }

  /** The version after which a stream begins, or null if it begins with the whole table. */
  @Nullable Long startOfStream() {
    if (to != null) {
      throw Refusal.of(
          ErrorCode.MERGE_BAD_OPTION,
          "A stream has no last version. Leave out " + TO + " and " + AS_OF + ".");
    }
    return from == null || from == 0 ? null : from;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Versions
        && Objects.equals(from, ((Versions) other).from)
        && Objects.equals(to, ((Versions) other).to);
  }

  @Override
  public int hashCode() {
    return Objects.hash(from, to);
  }

  private static @Nullable Long parse(String option, @Nullable String text) {
    if (text != null && !text.trim().matches("\\d{1,18}")) {
      throw ConnectorOptions.bad(option, text, "a write id, such as 7");
    }
    return text == null ? null : Long.valueOf(text.trim());
  }
}
