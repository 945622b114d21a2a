package org.hivemerge.core.text;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;

class FormTest {
  @Property(seed = "1")
  void anyTextComesBackAndStaysInItsField(
      @ForAll @Chars({'a', '&', '=', '%', '+', ' ', '\n', 'é'}) String first,
      @ForAll @Chars({'a', '&', '='}) String second) {
    String line = Form.EMPTY.with("a", "replaced").with("aa", second).with("a", first).toString();
    assertThat(line).doesNotContain("\n");
    assertThat(new Form(line).get("a")).isEqualTo(first);
    assertThat(new Form(line).get("aa")).isEqualTo(second);
  }
}
