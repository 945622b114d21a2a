package org.hivemerge.core.hash;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/** Stands in for text that must not be stored, or must not become part of a path. */
public final class Digest {
  private static final int BYTES = 16;

  private Digest() {}

  /** The first half of the text's SHA-256, as 32 hex digits. */
  public static String of(String text) {
    try {
      byte[] sha = MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8));
      StringBuilder hex = new StringBuilder();
      for (int i = 0; i < BYTES; i++) {
        hex.append(Character.forDigit((sha[i] >> 4) & 15, 16));
        hex.append(Character.forDigit(sha[i] & 15, 16));
      }
      return hex.toString();
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("Every JVM has SHA-256", e);
    }
  }
}
