package org.hivemerge.hooks;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.hadoop.hive.ql.QueryPlan;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.hooks.HookContext;
import org.hivemerge.hive.session.SessionException;

/** Tells from its tasks how far a statement outside ACID tables came before it failed. */
final class FailedPlan {
  /** These write to scratch folders only. */
  private static final Pattern COMPUTING =
      Pattern.compile(
          "(Tez|MapRed|MapredLocal|MergeFile|Spark|Conditional|DependencyCollection)Task");

  /** One call of the metastore. Right after itself, it changes nothing more or fails again. */
  private static final Pattern DDL = Pattern.compile("(DDL|Function)Task");

  private FailedPlan() {}

  static boolean leftNothing(HookContext context) {
    Set<Task<?>> seen = new HashSet<>();
    Deque<Task<?>> open = new ArrayDeque<>();
    rootTasks(context).forEach(task -> open.add((Task<?>) task));
    context.getCompleteTaskList().forEach(runner -> open.add(runner.getTask()));
    while (!open.isEmpty()) {
      Task<?> task = open.pop();
      // started() holds only while the task runs.
      if (seen.add(task) && (task.started() || task.done())) {
        if (!is(COMPUTING, task) && !(is(DDL, task) && failed(task, context))) {
          return false;
        }
        if (task.getDependentTasks() != null) {
          open.addAll(task.getDependentTasks());
        }
      }
    }
    return true;
  }

  /** By reflection, because the method's return type differs between Hive 3 and 4. */
  private static List<?> rootTasks(HookContext context) {
    try {
      return (List<?>) QueryPlan.class.getMethod("getRootTasks").invoke(context.getQueryPlan());
    } catch (ReflectiveOperationException e) {
      throw new SessionException("list a statement's tasks", e);
    }
  }

  private static boolean failed(Task<?> task, HookContext context) {
    return context.getCompleteTaskList().stream()
        .anyMatch(
            runner -> runner.getTask().equals(task) && runner.getTaskResult().getExitVal() != 0);
  }

  /** By name, because Hive 4 moved some of them. */
  private static boolean is(Pattern kind, Task<?> task) {
    return kind.matcher(task.getClass().getSimpleName()).matches();
  }
}
