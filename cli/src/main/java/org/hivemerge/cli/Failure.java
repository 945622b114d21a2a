package org.hivemerge.cli;

import java.sql.SQLException;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.hivemerge.cli.Server.Committed;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.jspecify.annotations.Nullable;

/** Words an error without its stack trace, and tells a refusal from a failure. */
final class Failure {
  private static final int LONGEST_BRIEF = 200;
  private static final Pattern CODED =
      Pattern.compile(
          "("
              + Arrays.stream(ErrorCode.values()).map(Enum::name).collect(Collectors.joining("|"))
              + "): .*");

  private final @Nullable ErrorCode code;
  private final String message;
  private final boolean refused;

  Failure(Exception failure, Committed committed) {
    String said =
        failure instanceof SQLException || failure instanceof Refusal
            ? String.valueOf(failure.getMessage())
            : failure.toString();
    // The driver quotes its URL.
    said = said.replaceAll("(?i)(password=)[^;?#\\s]*", "$1...");
    ErrorCode found = null;
    String cause = withoutTrace(said);
    // A task's trace repeats its error, and has the bare one last.
    for (Matcher coded = CODED.matcher(said); coded.find(); ) {
      found = ErrorCode.valueOf(coded.group(1));
      cause = coded.group();
    }
    code = found;
    refused =
        code != null && code != ErrorCode.MERGE_DUPLICATE_WRITTEN && committed == Committed.NOTHING;
    message = cause + noteOf(committed);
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

  private static String noteOf(Committed committed) {
    if (committed == Committed.ROWS) {
      return " The write to the target has committed.";
    }
    return committed == Committed.DEFINITION
        ? " A change of the target's definition has committed."
        : "";
  }

  private static String withoutTrace(String message) {
    if (message.matches("(?s).*Invalid function.*merge_(phase|describe).*")) {
      return "This database lacks Hive Merge's functions. Give --jar, or a URL with the database of the permanent functions.";
    }
    return message.replaceAll("\\R\\t(at |\\.\\.\\. ).*", "");
  }
}
