package org.hivemerge.cli;

import java.sql.SQLException;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.hivemerge.cli.server.Server.Committed;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.IExecutionExceptionHandler;
import picocli.CommandLine.ParseResult;

/** Words an error in a line, and tells a refusal from a failure. */
final class Failures implements IExecutionExceptionHandler {
  private static final Pattern CODED =
      Pattern.compile(
          "("
              + Arrays.stream(ErrorCode.values()).map(Enum::name).collect(Collectors.joining("|"))
              + "): .*");

  @Override
  public int handleExecutionException(Exception failure, CommandLine command, ParseResult parsed) {
    String said =
        failure instanceof SQLException || failure instanceof Refusal
            ? String.valueOf(failure.getMessage())
            : failure.toString();
    // The driver quotes its URL.
    said = said.replaceAll("(?i)(password=)[^;?#\\s]*", "$1...");
    ErrorCode code = null;
    String message = withoutTrace(said);
    // A task's trace repeats its error, and has the bare one last.
    for (Matcher coded = CODED.matcher(said); coded.find(); ) {
      code = ErrorCode.valueOf(coded.group(1));
      message = coded.group();
    }
    ServerCommand failed =
        command.getCommand() instanceof ServerCommand ? command.getCommand() : null;
    Committed committed = failed == null ? Committed.NOTHING : failed.committed();
    boolean refused =
        code != null && code != ErrorCode.MERGE_DUPLICATE_WRITTEN && committed == Committed.NOTHING;
    if (committed == Committed.ROWS) {
      message += " The write to the target has committed.";
    } else if (committed == Committed.DEFINITION) {
      message += " A change of the target's definition has committed.";
    }
    command.getErr().println("hive-merge: " + message);
    if (failed != null && failed.json) {
      Map<String, @Nullable Object> error = new LinkedHashMap<>();
      error.put("refused", refused);
      error.put("code", code);
      error.put("message", message);
      failed.print(message, Collections.singletonMap("error", error));
    }
    return refused ? Exit.REFUSAL : Exit.FAILURE;
  }

  private static String withoutTrace(String message) {
    if (message.matches("(?s).*Invalid function.*merge_phase.*")) {
      return "This database lacks Hive Merge's functions. Give --jar, or a URL with the database of the permanent functions.";
    }
    return message.replaceAll("\\R\\t(at |\\.\\.\\. ).*", "");
  }
}
