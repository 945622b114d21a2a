package org.hivemerge.core.rules;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.hivemerge.core.findings.Count;
import org.hivemerge.core.findings.Findings;
import org.hivemerge.core.findings.Total;
import org.hivemerge.core.text.Form;
import org.jspecify.annotations.Nullable;

/**
 * Runs a {@link Rule} in one task. The engine hands it the rows of one group after another. A group
 * is a key, or with side tables all that has one digest.
 *
 * @param <K> a key, as the engine holds it
 * @param <P> the place of a {@link NarrowRow}
 */
public final class KeyGroups<K, P> {
  private final Rule<P> rule;
  private final Function<K, List<@Nullable Object>> plain;

  // Two keys could share a digest, and the side tables' rows then count for both.
  private final List<K> keys = new ArrayList<>();
  private final List<KeyRows<P>> rowsOfKeys = new ArrayList<>();
  private @Nullable KeyRows<P> keyless;

  /** Takes the rule's text, and the way from a key to its plain values. */
  public KeyGroups(Form rule, Function<K, List<@Nullable Object>> plain) {
    this.rule = Rule.of(rule);
    this.plain = plain;
  }

  public static Findings findingsOfNoRows(Form rule) {
    return Rule.of(rule).findings;
  }

  /** For a row that has only a digest. */
  public void add(NarrowRow<P> row) {
    if (rule.keeps(row)) {
      keyless = keyless == null ? new KeyRows<>(rule.mostRows()) : keyless;
      keyless.add(row);
    }
  }

  public void add(NarrowRow<P> row, Predicate<K> isItsKey, Supplier<K> itsKey) {
    if (!rule.keeps(row)) {
      return;
    }
    int place = 0;
    while (place < keys.size() && !isItsKey.test(keys.get(place))) {
      place++;
    }
    if (place == keys.size()) {
      keys.add(itsKey.get());
      rowsOfKeys.add(new KeyRows<>(rule.mostRows()));
    }
    rowsOfKeys.get(place).add(row);
  }

  /** Ends a group. Each edit comes with its key, unless the group has only a digest. */
  public void endGroup(BiConsumer<@Nullable K, RowEdit<P>> edits) {
    if (keys.isEmpty() && keyless != null) {
      apply(keyless).forEach(edit -> edits.accept(null, edit));
    }
    for (int i = 0; i < keys.size(); i++) {
      K key = keys.get(i);
      KeyRows<P> rows = rowsOfKeys.get(i);
      rows.key = () -> plain.apply(key);
      if (keyless != null) {
        rows.addAll(keyless);
      }
      apply(rows).forEach(edit -> edits.accept(key, edit));
    }
    keys.clear();
    rowsOfKeys.clear();
    keyless = null;
  }

  public Findings findings() {
    return rule.findings;
  }

  private List<RowEdit<P>> apply(KeyRows<P> rows) {
    List<RowEdit<P>> edits = rule.apply(rows);
    boolean editsTarget = false;
    for (RowEdit<P> edit : edits) {
      if (!edit.isByPlace) {
        findings().add(edit.kind, Total.ofHash(edit.hash)).count(edit.joins, 1);
        editsTarget |= edit.addsVersion() || edit.deletesVersion();
      }
      if (rule.numbersVersions && edit.needsId()) {
        findings().count(Count.NEW_ID, 1);
      }
    }
    if (editsTarget) {
      rows.all().stream()
          .filter(row -> row.partition != null)
          .forEach(
              row ->
                  findings()
                      .addExample(
                          row.side == NarrowRow.Side.SOURCE ? Count.NEW_PARTITION : Count.PARTITION,
                          Objects.requireNonNull(row.partition)));
    }
    return edits;
  }
}
