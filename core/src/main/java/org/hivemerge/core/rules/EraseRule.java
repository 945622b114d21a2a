package org.hivemerge.core.rules;

import java.util.ArrayList;
import java.util.List;
import org.hivemerge.core.findings.EditKind;
import org.hivemerge.core.findings.Erasable;
import org.hivemerge.core.findings.RuleName;
import org.hivemerge.core.rules.NarrowRow.Side;
import org.hivemerge.core.text.Form;
import org.hivemerge.core.timeline.Finding;
import org.hivemerge.core.timeline.Problem;

/** Finds all that a listed key has in each table. Every side gives only the key's digest. */
public final class EraseRule<P> extends Rule<P> {
  EraseRule(Form settings) {
    super(settings);
  }

  public static Form describe() {
    return describe(RuleName.ERASE);
  }

  @Override
  List<RowEdit<P>> apply(KeyRows<P> key) {
    List<RowEdit<P>> edits = new ArrayList<>();
    if (!key.facts.isInSource()) {
      return edits;
    }
    Finding finding = findingOf(key);
    findings.count(finding, 1);
    findings.count(Erasable.KNOWN, key.of(Side.ERASED).isEmpty() ? 0 : 1);
    if (finding == Erasable.KEYS) {
      edits.add(new RowEdit<P>(EditKind.LIST).byPlace(true));
    }
    delete(key.of(Side.TARGET), Erasable.ROWS, EditKind.REMOVE, edits);
    delete(key.of(Side.EVENTS), Erasable.EVENTS, EditKind.FORGET, edits);
    delete(key.of(Side.REJECTED), Erasable.REJECTS, EditKind.DISCARD, edits);
    return edits;
  }

  private static Finding findingOf(KeyRows<?> key) {
    if (key.facts.loss != null) {
      return Problem.LOSSY_CAST;
    }
    if (key.of(Side.REJECTED).stream().anyMatch(row -> row.unfitKey)) {
      return Erasable.KEYLESS_ROWS;
    }
    return key.facts.unfitKey ? Problem.NULL_KEY : Erasable.KEYS;
  }

  private void delete(
      List<NarrowRow<P>> rows, Erasable found, EditKind kind, List<RowEdit<P>> edits) {
    findings.count(found, rows.size());
    rows.forEach(row -> edits.add(new RowEdit<>(kind, row).byPlace(true)));
  }
}
