package org.hivemerge.cli;

import com.google.gson.GsonBuilder;
import java.util.Map;
import org.hivemerge.core.error.Messages;

/** Writes the results of --json. */
final class Json {
  private Json() {}

  /** Gson leaves some control characters as they are, and a terminal would act on them. */
  public static String of(Map<String, ?> fields) {
    return Messages.oneLine(
        new GsonBuilder().serializeNulls().disableHtmlEscaping().create().toJson(fields));
  }
}
