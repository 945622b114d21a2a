package org.hivemerge.it.engines;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** The functions on the classes of newer Hives. */
@Tag("core")
@ParameterizedClass
@ValueSource(strings = {"hive41", "hive42"})
class HiveIT {
  private static Engine hive;

  @Parameter String runtime;

  @BeforeParameterizedClassInvocation
  static void start(String runtime, @TempDir Path folder) throws Exception {
    hive = Engine.hive(runtime, folder);
  }

  @AfterParameterizedClassInvocation
  static void stop() throws Exception {
    if (hive != null) {
      hive.stop();
    }
  }

  @Test
  void isTheReleaseThatTheBuildNames() throws Exception {
    assertThat(hive.run("version()").get(0)).startsWith(System.getProperty(runtime + ".version"));
  }

  @Test
  void givesEveryVector() throws Exception {
    assertThat(GoldenVector.all()).isNotEmpty();
    SoftAssertions softly = new SoftAssertions();
    for (GoldenVector vector : GoldenVector.all()) {
      softly
          .assertThat(hive.run("row_hash(" + vector.sql() + ")"))
          .as(vector.sql())
          .containsExactly(vector.hash64());
      softly
          .assertThat(hive.run("row_hash128(" + vector.sql() + ")"))
          .as(vector.sql())
          .containsExactly(vector.hash128());
    }
    softly.assertAll();
  }

  @Test
  void dispatchNamesTheActionForEachPairOfHashes() throws Exception {
    for (String hash : new String[] {"row_hash", "row_hash128"}) {
      assertThat(hive.run("dispatch(%s(1), NULL)".formatted(hash))).containsExactly("insert");
      assertThat(hive.run("dispatch(NULL, %s(1))".formatted(hash))).containsExactly("delete");
      assertThat(hive.run("dispatch(%s(1), %<s(2))".formatted(hash))).containsExactly("update");
      assertThat(hive.run("dispatch(%s(1), %<s(1))".formatted(hash))).containsExactly("unchanged");
    }
    assertThat(hive.run("dispatch(NULL, NULL)")).isEmpty();
  }

  @Test
  void refusesWrongArguments() {
    assertThatThrownBy(() -> hive.run("row_hash()")).hasMessageContaining("at least one argument");
    assertThatThrownBy(() -> hive.run("dispatch(1, 'a')")).hasMessageContaining("the same kind");
  }
}
