package org.hivemerge.hive.client;

import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.hivemerge.core.error.ErrorCode;
import org.jspecify.annotations.Nullable;

/** An error of a server or its driver, without its stack trace and without any password. */
public final class ServerError {
  private static final Pattern CODED =
      Pattern.compile(
          "("
              + Arrays.stream(ErrorCode.values()).map(Enum::name).collect(Collectors.joining("|"))
              + "): (.*)");

  /** Null unless Hive Merge has worded the error. */
  public final @Nullable ErrorCode code;

  /** What follows the code. */
  public final String detail;

  public ServerError(String message) {
    // The driver quotes its URL.
    String said = message.replaceAll("(?i)(password=)[^;?#\\s]*", "$1...");
    ErrorCode found = null;
    String cause = withoutTrace(said);
    // A task's trace repeats its error, and has the bare one last.
    for (Matcher coded = CODED.matcher(said); coded.find(); ) {
      found = ErrorCode.valueOf(coded.group(1));
      cause = coded.group(2);
    }
    code = found;
    detail = cause;
  }

  public boolean lacksFunctions() {
    return detail.matches("(?s).*Invalid function.*merge_(phase|describe).*");
  }

  @Override
  public String toString() {
    return code == null ? detail : code + ": " + detail;
  }

  private static String withoutTrace(String message) {
    return message.replaceAll("\\R\\t(at |\\.\\.\\. ).*", "");
  }
}
