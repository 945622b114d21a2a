package org.hivemerge.spark.acid.read;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.connector.read.streaming.Offset;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;

/** How far a stream has read a table. Checkpoints hold its JSON, so a change needs a new format. */
final class StreamOffset extends Offset {
  /** Before the first version. */
  static final long NOTHING = -1;

  private static final String JSON =
      "{\"format\":1,\"table_created\":%s,\"version\":%s,\"partitions\":\"%s\"}";
  private static final Pattern FIELDS =
      Pattern.compile(
          String.format(JSON.replace("{", "\\{"), "(\\d{1,18})", "(-?\\d{1,18})", "(\\w*)"));

  final long tableCreated;
  final long version;

  /** The result of {@link VersionFiles#partitionsAt}, or the empty text at a stream's start. */
  final String partitions;

  StreamOffset(long tableCreated, long version, String partitions) {
    this.tableCreated = tableCreated;
    this.version = version;
    this.partitions = partitions;
  }

  static StreamOffset parse(String json) {
    Matcher fields = FIELDS.matcher(json);
    if (!fields.matches()) {
      throw Refusal.of(
          ErrorCode.MERGE_BAD_OPTION,
          "The checkpoint is that of another source, or of a later Hive Merge. Give the stream a new checkpointLocation.");
    }
    return new StreamOffset(
        Long.parseLong(fields.group(1)), Long.parseLong(fields.group(2)), fields.group(3));
  }

  @Override
  public String json() {
    return String.format(JSON, tableCreated, version, partitions);
  }
}
