package org.hivemerge.core.ledger;

import org.hivemerge.core.text.Labelled;
import org.jspecify.annotations.Nullable;

/** The fields of a record. Their names and order are part of the ledger's format. */
public enum StepField implements Labelled {
  RUN(Type.TEXT),
  STEP(Type.TEXT),
  STATE(Type.TEXT),
  /** The tables or the database that the step writes, with commas between them. */
  TARGET(Type.TEXT),
  SOURCE_ROWS(Type.NUMBER),
  COPIES_COLLAPSED(Type.NUMBER),
  INSERTED(Type.NUMBER),
  UPDATED(Type.NUMBER),
  UNCHANGED(Type.NUMBER),
  DELETED(Type.NUMBER),
  SUPPRESSED(Type.NUMBER),
  STARTED_AT(Type.TIME),
  RECORDED_AT(Type.TIME),
  USER_NAME(Type.TEXT),
  QUERY_ID(Type.TEXT),
  TRANSACTION_ID(Type.NUMBER),
  /** Of a statement's text, or of a merge's options. */
  DIGEST(Type.TEXT),
  /** Of a merge's batch. */
  FINGERPRINT(Type.TEXT),
  /** A {@link StepKind}. */
  KIND(Type.TEXT),
  /** How many writes a merge's target had had before it. */
  WRITES_BEFORE(Type.NUMBER),
  /** The record's place among those of its step, from 1. */
  RECORD_NUMBER(Type.NUMBER),
  /** Missing unless a merge has set rows aside. */
  REJECTED(Type.NUMBER),
  /** Of a merge's options without the source's name. The checksum leaves it out. */
  DIGEST_WITHOUT_SOURCE(Type.TEXT),
  /** The code of a refusal. Only the record of one has it. */
  CODE(Type.TEXT);

  /** A time is a number of milliseconds since 1970. */
  public enum Type {
    TEXT,
    NUMBER,
    TIME
  }

  private final Type type;

  StepField(Type type) {
    this.type = type;
  }

  public static @Nullable StepField named(String column) {
    for (StepField field : values()) {
      if (field.name().equalsIgnoreCase(column)) {
        return field;
      }
    }
    return null;
  }

  public Type type() {
    return type;
  }

  /** The name of the field's column. */
  @Override
  public String toString() {
    return label();
  }
}
