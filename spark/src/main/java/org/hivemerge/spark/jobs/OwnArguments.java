package org.hivemerge.spark.jobs;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;

/** The arguments of one job that are no {@link Option}, as texts by their names. */
public final class OwnArguments {
  private final Map<String, String> texts;

  public OwnArguments(Map<String, String> texts) {
    this.texts = texts;
  }

  /** It is empty if the argument is not given. */
  String text(String name) {
    return texts.getOrDefault(name, "").trim();
  }

  /** The first choice is the default. */
  String choice(String name, String... choices) {
    String text = text(name).isEmpty() ? choices[0] : text(name);
    return Arrays.stream(choices)
        .filter(text::equalsIgnoreCase)
        .findAny()
        .orElseThrow(() -> bad(name, String.join(" or ", choices)));
  }

  List<String> columns(String name) {
    return text(name).isEmpty()
        ? Collections.emptyList()
        : Arrays.asList(text(name).split(",", -1));
  }

  Refusal bad(String name, String expected) {
    return Refusal.of(
        ErrorCode.MERGE_BAD_OPTION,
        name + " is " + Messages.quote(text(name)) + ", but must be " + expected + ".");
  }
}
