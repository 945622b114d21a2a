package org.hivemerge.core.rules;

import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.hivemerge.core.columns.Boundaries;
import org.hivemerge.core.columns.Target;
import org.hivemerge.core.findings.Findings;
import org.hivemerge.core.findings.RuleName;
import org.hivemerge.core.text.Form;
import org.hivemerge.core.timeline.Version;
import org.hivemerge.core.values.PlainCasts;
import org.jspecify.annotations.Nullable;

/**
 * A job's decision on one key. It depends on that key's rows alone, so any number of tasks can
 * share a table in any order. It reaches them as a text, which its own class writes.
 *
 * @param <P> the place of a {@link NarrowRow}
 */
abstract class Rule<P> {
  private static final String NAME = "rule";
  private static final String KEEPS_STARTS = "stores_starts";
  private static final String REWRITES = "rewrites";
  private static final String NUMBERS = "numbers_versions";

  final Findings findings = new Findings();
  final boolean storesStarts;

  /** A version gets its end by being removed and copied. */
  final boolean rewrites;

  final boolean numbersVersions;
  private final Form settings;
  private final @Nullable Boundaries boundaries;

  Rule(Form settings) {
    this.settings = settings;
    boundaries = Boundaries.in(settings);
    storesStarts = settings.has(KEEPS_STARTS);
    rewrites = settings.has(REWRITES);
    numbersVersions = settings.has(NUMBERS);
    findings.count(nameIn(settings), 1);
  }

  static <P> Rule<P> of(Form settings) {
    switch (nameIn(settings)) {
      case MERGE:
        return new MergeRule<>(settings);
      case ROLLBACK:
        return new RollbackRule<>(settings);
      case ERASE:
        return new EraseRule<>(settings);
      case REHASH:
        return new RehashRule<>(settings);
      case CHECK:
        return new CheckRule<>(settings);
    }
    throw new AssertionError(settings);
  }

  static Form describe(RuleName name) {
    return Form.EMPTY.with(NAME, name.label());
  }

  /** The same for a rule that looks at versions. */
  static Form describe(RuleName name, Target target) {
    Form form =
        describe(name)
            .withFlag(REWRITES, target.endsByRewriting())
            .withFlag(NUMBERS, target.versionId() != null);
    return target
        .historyIfAny()
        .map(
            history ->
                history.boundaries().addTo(form).withFlag(KEEPS_STARTS, history.storesStart()))
        .orElse(form);
  }

  /** Sees each row once, and tells whether {@link #apply} needs it. */
  boolean keeps(NarrowRow<P> row) {
    return true;
  }

  long mostRows() {
    return Long.MAX_VALUE;
  }

  /** Adds to the findings, and returns what has to be written for the key. */
  abstract List<RowEdit<P>> apply(KeyRows<P> key);

  final boolean keepsHistory() {
    return boundaries != null;
  }

  /** Only for a target that keeps history. */
  final Boundaries boundaries() {
    return Objects.requireNonNull(boundaries);
  }

  /** Returns null for a setting that is missing. */
  final @Nullable Object time(String setting) {
    return settings.has(setting) ? timeOf(settings.get(setting)) : null;
  }

  final Object timeOf(String text) {
    return boundaries().cut(Objects.requireNonNull(PlainCasts.apply(text, boundaries().type())));
  }

  /** A stored row, with times for its boundaries. */
  final Version<Object> versionOf(NarrowRow<P> row) {
    return new Version<>(
            row.hash == null ? 0 : row.hash,
            row.from == null ? null : boundaries().readStart(row.from),
            row.to == null ? null : boundaries().readEnd(row.to))
        .withId(row.id)
        .withValues(row.cells);
  }

  /** Gives an edit the boundaries of the row that it leaves. */
  final RowEdit<P> leaving(Version<Object> version, RowEdit<P> edit) {
    Object from = version.from();
    edit.isOpen = version.isOpen();
    if (boundaries != null) {
      edit.from = from == null ? null : boundaries.writeStart(from);
      edit.to = boundaries.writeEnd(version.to());
    }
    return edit;
  }

  private static RuleName nameIn(Form settings) {
    return RuleName.valueOf(settings.get(NAME).toUpperCase(Locale.ROOT));
  }
}
