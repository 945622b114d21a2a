package org.hivemerge.cli;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.hivemerge.core.schema.TableName;
import org.jspecify.annotations.Nullable;

/** The answers for many tables as one: any details, and then a line for each table. */
final class Overview {
  /** From the worst on. */
  private static final int[] EXIT_CODES = {Exit.FAILURE, Exit.REFUSAL, Exit.FAULTS_FOUND};

  private final Map<TableName, Answer> answers;

  Overview(Map<TableName, Answer> answers) {
    this.answers = answers;
  }

  int exitCode() {
    return Arrays.stream(EXIT_CODES)
        .filter(code -> answers.values().stream().anyMatch(answer -> answer.exitCode == code))
        .findFirst()
        .orElse(Exit.OK);
  }

  String text() {
    StringBuilder text = new StringBuilder();
    answers.forEach(
        (target, answer) ->
            text.append(answer.details.isEmpty() ? "" : target + ":\n" + answer.details + "\n\n"));
    List<Map<String, @Nullable Object>> lines = rows(answer -> answer.brief);
    Set<String> columns = new LinkedHashSet<>();
    lines.forEach(line -> columns.addAll(line.keySet()));
    if (columns.remove(Answer.MESSAGE)) {
      columns.add(Answer.MESSAGE);
    }
    return text + TextTable.of(columns, lines);
  }

  Map<String, ?> fields() {
    return Collections.singletonMap("tables", rows(answer -> answer.fields));
  }

  private List<Map<String, @Nullable Object>> rows(Function<Answer, Map<String, ?>> values) {
    List<Map<String, @Nullable Object>> rows = new ArrayList<>();
    answers.forEach(
        (target, answer) -> {
          Map<String, @Nullable Object> row = new LinkedHashMap<>();
          row.put("target", target.toString());
          row.put("state", answer.state);
          row.putAll(values.apply(answer));
          rows.add(row);
        });
    return rows;
  }
}
