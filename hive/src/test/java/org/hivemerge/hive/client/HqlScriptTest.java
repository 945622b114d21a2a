package org.hivemerge.hive.client;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class HqlScriptTest {
  @Test
  void splitsAtSemicolonsThatEndALine() {
    assertThat(HqlScript.statements("SELECT 'a;b'\nFROM t; \r\n\nUSE db;"))
        .containsExactly("SELECT 'a;b'\nFROM t", "USE db");
  }

  @Test
  void dropsCommentLines() {
    assertThat(HqlScript.statements("-- one;\n  -- two\nSELECT '--';\n-- three\n"))
        .containsExactly("SELECT '--'");
  }
}
