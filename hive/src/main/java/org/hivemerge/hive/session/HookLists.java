package org.hivemerge.hive.session;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.hash.Digest;
import org.hivemerge.core.ledger.Run;
import org.hivemerge.core.options.Option;
import org.hivemerge.ledger.files.Ledger;

/** Switches the hooks on for a session, beside those that the cluster has. */
public final class HookLists {
  private static final String SWITCH = "hive_merge_run.resumable";
  // Users' settings hold these names, so they never change.
  private static final String SKIP_HOOK = "org.hivemerge.hooks.SkipHook";
  private static final String COMPLETION_HOOK = "org.hivemerge.hooks.CompletionHook";

  private static final Map<String, String> LISTS = new LinkedHashMap<>();

  static {
    LISTS.put("hive.semantic.analyzer.hook", SKIP_HOOK);
    LISTS.put("hive.exec.pre.hooks", COMPLETION_HOOK);
    LISTS.put("hive.exec.post.hooks", COMPLETION_HOOK);
    LISTS.put("hive.exec.failure.hooks", COMPLETION_HOOK);
    LISTS.put("hive.exec.driver.run.hooks", COMPLETION_HOOK);
  }

  private HookLists() {}

  /** Starts a resumable script, and returns a line for its user. */
  public static String switchOn(SessionState session) {
    // First, so that a client which goes on after an error below still writes nothing unrecorded.
    session.getHiveVariables().put(SWITCH, "true");
    LISTS.forEach((list, hook) -> append(session.getConf(), list, hook));
    requireComplete(session.getConf());
    Run.restart(session.getHiveVariables());
    Ledger ledger = Runs.ledgerOf(session);
    String token = requireToken(session);
    ledger.requireWritable();
    session.getHiveVariables().put(SWITCH, Digest.of(token));
    return "Recording the steps of run " + Messages.quote(token) + " in " + ledger.root();
  }

  /** Leaves the session as it was before its run, for whoever uses the connection next. */
  public static void switchOff(SessionState session) {
    if (session.getHiveVariables().remove(SWITCH) != null) {
      LISTS.forEach((list, hook) -> remove(session.getConf(), list, hook));
    }
    Run.restart(session.getHiveVariables());
  }

  /** Tells whether resumable.hql started this run, so that it is known where its script began. */
  public static boolean areOnFor(SessionState session, String token) {
    return Digest.of(token).equals(session.getHiveVariables().get(SWITCH));
  }

  /**
   * An administrator may list the hooks for all sessions. They then rest until they are asked for.
   */
  public static boolean areOn(SessionState session) {
    return session != null && session.getHiveVariables().containsKey(SWITCH);
  }

  /** A locked setting can ignore a change without an error, and a script can overwrite a list. */
  public static void requireComplete(Configuration conf) {
    LISTS.forEach(
        (list, hook) -> {
          if (!holds(conf, list, hook)) {
            throw Refusal.of(
                ErrorCode.MERGE_NOT_RESUMABLE,
                list
                    + " lacks "
                    + hook
                    + ". If the script sets that list, do so before resumable.hql. If the list is locked, ask the administrator to add the hook.");
          }
        });
  }

  public static String requireToken(SessionState session) {
    String token = Runs.options(session).token();
    if (token == null) {
      throw Option.RUN.refuse(
          "is not set. Set it to a token that only this run and its reruns have, such as nightly-2026-01-31.");
    }
    return token;
  }

  private static void append(HiveConf conf, String list, String hook) {
    if (!holds(conf, list, hook)) {
      change(conf, list, hooks -> hooks.add(hook));
    }
  }

  private static void remove(HiveConf conf, String list, String hook) {
    change(conf, list, hooks -> hooks.remove(hook));
  }

  private static void change(HiveConf conf, String list, Consumer<List<String>> change) {
    List<String> hooks = new ArrayList<>(conf.getTrimmedStringCollection(list));
    change.accept(hooks);
    try {
      conf.verifyAndSet(list, String.join(",", hooks));
    } catch (IllegalArgumentException restricted) {
      // Reading the list back reports a missing hook, and one that stays rests.
    }
  }

  private static boolean holds(Configuration conf, String list, String hook) {
    return conf.getTrimmedStringCollection(list).contains(hook);
  }
}
