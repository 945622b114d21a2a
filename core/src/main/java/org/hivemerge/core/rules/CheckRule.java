package org.hivemerge.core.rules;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.hivemerge.core.columns.History;
import org.hivemerge.core.columns.Target;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.findings.Fault;
import org.hivemerge.core.findings.RuleName;
import org.hivemerge.core.findings.StoredHash;
import org.hivemerge.core.options.Limits;
import org.hivemerge.core.text.Form;
import org.hivemerge.core.timeline.StoredHistory;
import org.hivemerge.core.timeline.Version;
import org.hivemerge.core.values.CellText;
import org.hivemerge.core.values.PlainValues;
import org.jspecify.annotations.Nullable;

/** Finds the faults of one key's rows, whoever has written them. */
public final class CheckRule<P> extends Rule<P> {
  private final boolean hasHashes;
  private final String openFlag;
  private final String closedFlag;

  CheckRule(Form settings) {
    super(settings);
    hasHashes = settings.has("hashes");
    openFlag = settings.get("open_flag");
    closedFlag = settings.get("closed_flag");
  }

  public static Form describe(Target target) {
    Optional<History> flagged =
        target.historyIfAny().filter(history -> history.current().isPresent());
    return describe(RuleName.CHECK, target)
        .withFlag("hashes", target.hash() != null)
        .with("open_flag", flagged.map(history -> textOf(history.flag(true))).orElse(""))
        .with("closed_flag", flagged.map(history -> textOf(history.flag(false))).orElse(""));
  }

  @Override
  long mostRows() {
    return Limits.EVENTS_AND_VERSIONS;
  }

  @Override
  List<RowEdit<P>> apply(KeyRows<P> key) {
    Set<Fault> faults = EnumSet.noneOf(Fault.class);
    List<Version<Object>> versions = new ArrayList<>();
    for (NarrowRow<P> row : key.all()) {
      Version<Object> version = versionOf(row);
      versions.add(version);
      checkRow(row, version, faults);
    }
    checkHistory(versions, faults);
    if (key.facts.isCutShort && faults.isEmpty()) {
      throw Refusal.of(
          ErrorCode.MERGE_UNSUPPORTED,
          "A key has more than "
              + Limits.EVENTS_AND_VERSIONS
              + " rows, which is too many to check. Leave it out through a view.");
    }
    for (Fault fault : faults) {
      findings.count(fault, 1);
      findings.addExample(fault, PlainValues.showKey(key.key.get()));
    }
    return Collections.emptyList();
  }

  private void checkRow(NarrowRow<P> row, Version<Object> version, Set<Fault> faults) {
    Object from = version.from();
    Object to = version.to();
    int length = from == null || to == null ? 1 : PlainValues.compareTimes(to, from);
    note(faults, Fault.NULL_KEY, row.unfitKey);
    note(
        faults,
        Fault.STALE_HASH,
        hasHashes && StoredHash.faultOf(row.checkedHash, row.hash) != null);
    note(
        faults,
        Fault.WRONG_CURRENT,
        !textOf(row.flag).equals(version.isOpen() ? openFlag : closedFlag));
    note(faults, Fault.MISSING_ID, numbersVersions && row.id == null);
    note(faults, Fault.DUPLICATE_ID, row.id != null && row.sharesId);
    note(faults, Fault.INVERTED_INTERVAL, length < 0);
    note(faults, Fault.EMPTY_INTERVAL, length == 0);
  }

  private void checkHistory(List<Version<Object>> versions, Set<Fault> faults) {
    StoredHistory<Object> history = new StoredHistory<>(versions, PlainValues::compareTimes);
    note(faults, Fault.TWO_OPEN_ROWS, history.hasTwoOpenRows());
    note(faults, Fault.OVERLAP, history.overlaps());
    note(faults, Fault.MISSING_START, storesStarts && history.lacksStart());
    // Without starts, each version begins where the one before it ends.
    versions.sort(
        Comparator.comparing(Version::to, Comparator.nullsLast(PlainValues::compareTimes)));
    Version<Object> last = null;
    for (Version<Object> next : storesStarts ? history.byStart().values() : versions) {
      Object end = last == null ? null : last.to();
      if (last != null && end != null) {
        note(faults, Fault.EMPTY_INTERVAL, !storesStarts && end.equals(next.to()));
        note(
            faults,
            Fault.NEEDLESS_VERSION,
            last.hash() == next.hash() && (!storesStarts || end.equals(next.from())));
      }
      last = next;
    }
  }

  private static void note(Set<Fault> faults, Fault fault, boolean isFound) {
    if (isFound) {
      faults.add(fault);
    }
  }

  private static String textOf(@Nullable Object flag) {
    return flag == null ? "" : CellText.of(flag);
  }
}
