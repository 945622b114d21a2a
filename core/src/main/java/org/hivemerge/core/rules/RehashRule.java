package org.hivemerge.core.rules;

import java.util.List;
import java.util.stream.Collectors;
import org.hivemerge.core.findings.EditKind;
import org.hivemerge.core.findings.RuleName;
import org.hivemerge.core.findings.StoredHash;
import org.hivemerge.core.text.Form;

/** Counts a target's rows, and finds those whose stored hash is not that of their values. */
public final class RehashRule<P> extends Rule<P> {
  private final boolean onlyCounts;

  RehashRule(Form settings) {
    super(settings);
    onlyCounts = settings.has("only_counts");
    findings.count(StoredHash.STORED_ROWS, 0);
  }

  public static Form describe(boolean checksHashes) {
    return describe(RuleName.REHASH).withFlag("only_counts", !checksHashes);
  }

  @Override
  boolean keeps(NarrowRow<P> row) {
    findings.count(StoredHash.STORED_ROWS, 1);
    StoredHash fault = onlyCounts ? null : StoredHash.faultOf(row.checkedHash, row.hash);
    if (fault != null) {
      findings.count(fault, 1);
    }
    return fault != null && row.place != null;
  }

  @Override
  List<RowEdit<P>> apply(KeyRows<P> key) {
    return key.all().stream()
        .map(row -> new RowEdit<>(EditKind.MEND, row).byPlace(true))
        .collect(Collectors.toList());
  }
}
