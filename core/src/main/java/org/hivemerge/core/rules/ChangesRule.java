package org.hivemerge.core.rules;

import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.hivemerge.core.columns.Boundaries;
import org.hivemerge.core.columns.Target;
import org.hivemerge.core.findings.EditKind;
import org.hivemerge.core.options.AsOf;
import org.hivemerge.core.text.Form;
import org.hivemerge.core.timeline.Version;
import org.hivemerge.core.values.CellText;
import org.hivemerge.core.values.Cells;
import org.hivemerge.core.values.PlainCasts;
import org.jspecify.annotations.Nullable;

/**
 * Lists one key's changes: those that its rows record in a period, or else those that a merge's
 * edits would make. It takes rows as texts.
 */
public final class ChangesRule {
  private final @Nullable Boundaries boundaries;
  private final String since;
  private final String until;

  public ChangesRule(Form settings) {
    boundaries = Boundaries.in(settings);
    since = settings.get("since");
    until = settings.get("until");
  }

  /** Takes no times for a merge's edits. */
  public static Form describe(Target target, Optional<AsOf> since, Optional<AsOf> until) {
    Function<AsOf, String> text = time -> time.textFor(target.history().time());
    Form period =
        Form.EMPTY
            .with("since", since.map(text).orElse(""))
            .with("until", until.map(text).orElse(""));
    return target.historyIfAny().map(history -> history.boundaries().addTo(period)).orElse(period);
  }

  /** A row holds its edit or null, the start and the end as stored and to come, and its cells. */
  public List<Change> of(List<List<@Nullable String>> rows) {
    List<Version<String>> stored =
        rows.stream()
            .filter(row -> row.get(0) == null)
            .map(row -> versionIn(row, 1))
            .collect(Collectors.toList());
    if (!since.isEmpty()) {
      return new States(stored).recorded(since, until.isEmpty() ? null : until);
    }
    Difference difference = new Difference(stored);
    for (List<@Nullable String> row : rows) {
      String edit = row.get(0);
      if (edit != null) {
        difference.edit(
            EditKind.valueOf(edit.toUpperCase(Locale.ROOT)), versionIn(row, 1), versionIn(row, 3));
      }
    }
    return difference.changes();
  }

  private Version<String> versionIn(List<@Nullable String> row, int start) {
    return new Version<>(
            0,
            read(row.get(start), Boundaries::readStart),
            read(row.get(start + 1), Boundaries::readEnd))
        .withValues(Cells.parse(Objects.requireNonNull(row.get(5))));
  }

  private @Nullable String read(
      @Nullable String text, BiFunction<Boundaries, Object, @Nullable Object> reading) {
    Object value =
        text == null || boundaries == null ? null : CellText.read(text, boundaries.storedType());
    Object time = value == null ? null : reading.apply(boundaries, value);
    return time == null ? null : PlainCasts.print(time);
  }
}
