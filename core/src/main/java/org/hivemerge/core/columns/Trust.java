package org.hivemerge.core.columns;

import java.io.Serializable;
import org.hivemerge.core.text.Form;

/** What a job may take for granted of a target's rows, by the target's record. */
public final class Trust implements Serializable {
  /** Stands for the hashes of a table without rows, which are right for any columns. */
  public static final String ANY_HASHES = "any";

  /** For a table that only merges have written, and for a job that reads the hashes as they are. */
  public static final Trust FULL = new Trust(ANY_HASHES, false, "");

  public static final String HASHES = "hashes";
  public static final String EDITED = "edited";
  private static final String UNFINISHED = "unfinished";
  private static final long serialVersionUID = 1L;

  private final Form fields;

  /**
   * @param hashes the {@link Target#hashSignature} for which all stored hashes are right, or the
   *     empty text
   * @param wasEdited true if the rows may have changed without their remembered events
   * @param unfinishedBatches the names of those whose events may not have reached the rows, each on
   *     a line
   */
  public Trust(String hashes, boolean wasEdited, String unfinishedBatches) {
    this(
        Form.EMPTY
            .with(HASHES, hashes)
            .with(EDITED, wasEdited)
            .with(UNFINISHED, unfinishedBatches));
  }

  /** Takes the fields of {@link #toString}. */
  public Trust(Form fields) {
    this.fields = fields;
  }

  public String hashes() {
    return fields.get(HASHES);
  }

  public boolean wasEdited() {
    return Boolean.parseBoolean(fields.get(EDITED));
  }

  public String unfinishedBatches() {
    return fields.get(UNFINISHED);
  }

  @Override
  public String toString() {
    return fields.toString();
  }
}
