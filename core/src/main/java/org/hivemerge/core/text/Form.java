package org.hivemerge.core.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Serializable;
import java.io.UnsupportedEncodingException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Named texts on one line, encoded like a web form. It is immutable, and decodes on demand. */
public final class Form implements Serializable {
  public static final Form EMPTY = new Form("");
  private static final long serialVersionUID = 1L;

  /** Each field stands between two ampersands. */
  private final String text;

  /** The reverse of {@link #toString}. */
  public Form(String text) {
    this.text = text.isEmpty() ? "&" : "&" + text + "&";
  }

  public static String encode(String value) {
    try {
      return URLEncoder.encode(value, UTF_8.name());
    } catch (UnsupportedEncodingException e) {
      throw new AssertionError(e);
    }
  }

  public static String decode(String value) {
    try {
      return URLDecoder.decode(value, UTF_8.name());
    } catch (UnsupportedEncodingException e) {
      throw new AssertionError(e);
    }
  }

  /** Returns the empty text for a missing field. */
  public String get(String name) {
    int start = startOf(name);
    return start < 0
        ? ""
        : decode(text.substring(start + name.length() + 2, text.indexOf('&', start + 1)));
  }

  public boolean has(String name) {
    return startOf(name) >= 0;
  }

  /** Returns 0 for a field that is no number. */
  public long number(String name) {
    String digits = get(name);
    return digits.matches("\\d{1,18}") ? Long.parseLong(digits) : 0;
  }

  /** Sets a field to the value's text, or removes it if that is empty. */
  public Form with(String name, @Nullable Object value) {
    int start = startOf(name);
    String others =
        start < 0 ? text : text.substring(0, start) + text.substring(text.indexOf('&', start + 1));
    String added = Objects.toString(value, "");
    return new Form(inner(added.isEmpty() ? others : others + name + "=" + encode(added) + "&"));
  }

  public Form withFlag(String name, boolean isSet) {
    return with(name, isSet ? "true" : null);
  }

  public boolean isEmpty() {
    return text.length() == 1;
  }

  @Override
  public String toString() {
    return inner(text);
  }

  private int startOf(String name) {
    return text.indexOf("&" + name + "=");
  }

  private static String inner(String text) {
    return text.substring(1, Math.max(1, text.length() - 1));
  }
}
