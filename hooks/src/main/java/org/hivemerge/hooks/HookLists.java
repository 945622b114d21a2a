package org.hivemerge.hooks;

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
import org.hivemerge.core.ledger.Digest;
import org.hivemerge.core.options.Option;

/** Switches the hooks on for a session, beside those that the cluster has. */
public final class HookLists {
  private static final String SWITCH = "hive_merge_run.resumable";
  private static final Map<String, Class<?>> LISTS = new LinkedHashMap<>();

  static {
    LISTS.put("hive.semantic.analyzer.hook", SkipHook.class);
    LISTS.put("hive.exec.pre.hooks", CompletionHook.class);
    LISTS.put("hive.exec.post.hooks", CompletionHook.class);
    LISTS.put("hive.exec.failure.hooks", CompletionHook.class);
    LISTS.put("hive.exec.driver.run.hooks", CompletionHook.class);
  }

  private HookLists() {}

  /** Starts a resumable script, and returns a line for its user. */
  public static String switchOn(SessionState session) {
    // First, so that a client which goes on after an error below still writes nothing unrecorded.
    session.getHiveVariables().put(SWITCH, "true");
    LISTS.forEach((list, hook) -> append(session.getConf(), list, hook));
    requireComplete(session.getConf());
    Run.restart(session);
    Run run = Run.of(session);
    String token = requireToken(session);
    run.ledger().requireWritable();
    session.getHiveVariables().put(SWITCH, Digest.of(token));
    return "Recording the steps of run " + Messages.quote(token) + " in " + run.ledger().root();
  }

  /** Leaves the session as it was before its run, for whoever uses the connection next. */
  public static void switchOff(SessionState session) {
    if (session.getHiveVariables().remove(SWITCH) != null) {
      LISTS.forEach((list, hook) -> remove(session.getConf(), list, hook));
    }
    Run.restart(session);
  }

  /** Tells whether resumable.hql started this run, so that it is known where its script began. */
  public static boolean areOnFor(SessionState session, String token) {
    return Digest.of(token).equals(session.getHiveVariables().get(SWITCH));
  }

  /**
   * An administrator may list the hooks for all sessions. They then rest until they are asked for.
   */
  static boolean areOn(SessionState session) {
    return session != null && session.getHiveVariables().containsKey(SWITCH);
  }

  /** A locked setting can ignore a change without an error, and a script can overwrite a list. */
  static void requireComplete(Configuration conf) {
    LISTS.forEach(
        (list, hook) -> {
          if (!holds(conf, list, hook)) {
            throw new Refusal(
                ErrorCode.MERGE_NOT_RESUMABLE,
                list
                    + " lacks "
                    + hook.getName()
                    + ". If the script sets that list, do so before resumable.hql. If the list is locked, ask the administrator to add the hook.");
          }
        });
  }

  static String requireToken(SessionState session) {
    String token = Run.options(session).token();
    if (token == null) {
      throw Option.RUN.refuse(
          "is not set. Set it to a token that only this run and its reruns have, such as nightly-2026-01-31.");
    }
    return token;
  }

  private static void append(HiveConf conf, String list, Class<?> hook) {
    if (!holds(conf, list, hook)) {
      change(conf, list, hooks -> hooks.add(hook.getName()));
    }
  }

  private static void remove(HiveConf conf, String list, Class<?> hook) {
    change(conf, list, hooks -> hooks.remove(hook.getName()));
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

  private static boolean holds(Configuration conf, String list, Class<?> hook) {
    return conf.getTrimmedStringCollection(list).contains(hook.getName());
  }
}
