package org.hivemerge.cli;

import java.sql.SQLException;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.hive.client.Server.Committed;
import org.hivemerge.hive.client.ServerError;
import org.jspecify.annotations.Nullable;

/** Words an error without its stack trace, and tells a refusal from a failure. */
final class Failure {
  private static final int LONGEST_BRIEF = 200;
  private final @Nullable ErrorCode code;
  private final String message;
  private final boolean refused;

  Failure(Exception failure, Committed committed) {
    String said =
        failure instanceof SQLException || failure instanceof Refusal
            ? String.valueOf(failure.getMessage())
            : failure.toString();
    ServerError error = new ServerError(said);
    code = error.code;
    refused =
        code != null && code != ErrorCode.MERGE_DUPLICATE_WRITTEN && committed == Committed.NOTHING;
    message =
        error.lacksFunctions()
            ? "This database lacks Hive Merge's functions. Give --jar, or a URL with the database of the permanent functions."
            : error + committed.note;
  }

  Answer answer() {
    Map<String, @Nullable Object> error = new LinkedHashMap<>();
    error.put("refused", refused);
    error.put("code", code);
    error.put("message", message);
    // Hive's own errors can quote rows.
    String text =
        Arrays.stream(message.split("\\R", -1))
            .map(Messages::oneLine)
            .collect(Collectors.joining("\n"));
    return new Answer(
        refused ? Exit.REFUSAL : Exit.FAILURE,
        refused ? "refused" : "failed",
        text,
        Collections.singletonMap("error", error),
        Collections.singletonMap(Answer.MESSAGE, code == null ? startOf(message) : message),
        "");
  }

  /** Hive's own errors can fill pages. */
  private static String startOf(String message) {
    String line = message.split("\\R", 2)[0];
    return line.length() > LONGEST_BRIEF ? line.substring(0, LONGEST_BRIEF) + "..." : line;
  }
}
