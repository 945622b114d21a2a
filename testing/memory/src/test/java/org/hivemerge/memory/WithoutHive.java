package org.hivemerge.memory;

import org.hivemerge.it.OnHivesTables;
import org.hivemerge.it.OnlyInHive;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Leaves out the scenarios that need Hive. */
public abstract class WithoutHive implements ExecutionCondition, BeforeEachCallback {
  @Override
  public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
    boolean needsHive =
        context.getElement().stream()
            .anyMatch(
                test ->
                    test.isAnnotationPresent(OnlyInHive.class)
                        || test.isAnnotationPresent(OnHivesTables.class));
    return needsHive
        ? ConditionEvaluationResult.disabled("It needs Hive")
        : ConditionEvaluationResult.enabled("Any store will do");
  }
}
