package org.hivemerge.cli.file;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.schema.Column;
import org.jspecify.annotations.Nullable;

/** The text of a CSV file, as a spreadsheet or a person has saved it. */
public final class CsvFile {
  public static final int MOST_MEGABYTES = 10;

  private static final int MOST_ROWS_ABOVE_HEADER = 20;
  private static final char[] SEPARATORS = {',', ';', '\t', '|'};

  private final String name;
  private final String text;

  CsvFile(String name, String text) {
    this.name = name;
    // A line break within a cell is the same value, whichever system has saved it.
    this.text = text.replaceFirst("^\uFEFF", "").replaceAll("\r\n?", "\n");
  }

  public static CsvFile read(Path file, Charset encoding) {
    String name = file.toString();
    try {
      // The size of a pipe is not known.
      if (!Files.isRegularFile(file)) {
        throw refusal(name, "is missing, or is no plain file.");
      }
      if (Files.size(file) > MOST_MEGABYTES * 1_000_000L) {
        throw refusal(
            name,
            "has more than "
                + MOST_MEGABYTES
                + " MB, which is the limit. Load it into a staging table, or merge it from Spark.");
      }
      return new CsvFile(
          name, encoding.newDecoder().decode(ByteBuffer.wrap(Files.readAllBytes(file))).toString());
    } catch (CharacterCodingException e) {
      throw refusal(
          name,
          "is no text in the encoding "
              + encoding
              + ". In Excel, save it as \"CSV UTF-8\". Or name its encoding, as in --encoding windows-1252.");
    } catch (IOException e) {
      throw refusal(name, "cannot be read: " + e + ".");
    }
  }

  /**
   * The header is the first row that names the whole key. The separator is the one that gives it
   * the most cells.
   *
   * @param known the target's columns, whose names and types the file's take
   */
  public Sheet sheet(List<String> key, List<Column> known, @Nullable Character decimalMark) {
    Header header = null;
    char separator = 0;
    for (char tried : SEPARATORS) {
      Header found = headerWith(tried, key, known);
      if (found != null && (header == null || found.width() > header.width())) {
        header = found;
        separator = tried;
      }
    }
    if (header == null) {
      throw refusal(
          name,
          "has no header that names the key "
              + Messages.list(key)
              + ". Add a row with the columns' names, and commas, semicolons or tabs between them.");
    }
    Sheet sheet = new Sheet(name, header, new NumberStyle(separator, decimalMark));
    try (CSVParser parser = parser(separator)) {
      long line = 1;
      try {
        for (CSVRecord row : parser) {
          if (row.getRecordNumber() > header.rowNumber) {
            sheet.add(line, row.toList());
          }
          line = parser.getCurrentLineNumber() + 1;
        }
      } catch (UncheckedIOException e) {
        throw refusal(
            name,
            "has a stray quote in the row that starts on line "
                + line
                + ". A cell that starts with a quote must end with one, and a quote within it must be doubled.");
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return sheet;
  }

  /** No detail quotes a value, which may be personal. */
  static Refusal refusal(String file, String detail) {
    return Refusal.of(ErrorCode.MERGE_BAD_FILE, file + " " + detail);
  }

  private @Nullable Header headerWith(char separator, List<String> key, List<Column> known) {
    try (CSVParser parser = parser(separator)) {
      return parser.stream()
          .limit(MOST_ROWS_ABOVE_HEADER + 1)
          .map(row -> new Header(row.getRecordNumber(), row.toList(), known))
          .filter(header -> header.names.containsAll(key))
          .findFirst()
          .orElse(null);
    } catch (IOException | UncheckedIOException quotedForAnotherSeparator) {
      return null;
    }
  }

  /** Spaces outside a cell's quotes are no part of it. */
  private CSVParser parser(char separator) throws IOException {
    return CSVParser.parse(
        text,
        CSVFormat.RFC4180
            .builder()
            .setDelimiter(separator)
            .setIgnoreSurroundingSpaces(true)
            .build());
  }
}
