package org.hivemerge.core.ledger;

import java.util.Collections;
import java.util.Map;
import java.util.function.Function;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.options.Option;
import org.jspecify.annotations.Nullable;

/** The options that belong to a whole script: its token and its ledger. */
public final class RunOptions {
  /** For a script that is never recorded. */
  public static final RunOptions NONE = new RunOptions(Collections.emptyMap(), setting -> null);

  /** The variable that a merge whose target names a ledger sets, for as long as it runs. */
  public static final String LEDGER_OF_TARGET = "hive_merge.default_ledger";

  private static final String WORKFLOW = "oozie.job.id";
  private static final String ACTION = "oozie.action.id";

  private final @Nullable String token;
  private final @Nullable String ledger;

  /** Takes a session's variables, and a way to read its settings. */
  public RunOptions(Map<String, String> variables, Function<String, @Nullable String> settings) {
    String given = Option.RUN.valueIn(variables);
    token = given != null ? given : oozieToken(settings.apply(WORKFLOW), settings.apply(ACTION));
    String named = Option.LEDGER.valueIn(variables);
    ledger = named != null ? named : variables.get(LEDGER_OF_TARGET);
    if (ledger != null && given != null && given.contains("${")) {
      throw Option.RUN.refuse(
          "is "
              + Messages.quote(given)
              + ", with a variable that is not set, so all runs would share it. Set the variable.");
    }
  }

  public @Nullable String token() {
    return token;
  }

  public String tokenOr(String ownToken) {
    return token == null ? ownToken : token;
  }

  public @Nullable String ledger() {
    return ledger;
  }

  /** Either id alone could be shared: by a workflow's actions, or by an action's workflows. */
  private static @Nullable String oozieToken(@Nullable String workflow, @Nullable String action) {
    if (workflow == null || workflow.isEmpty() || action == null || action.isEmpty()) {
      return null;
    }
    return action.startsWith(workflow + "@") ? action : workflow + "@" + action;
  }
}
