package dev.sluice.core.limit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.core.Log;
import dev.sluice.core.OpenClient;
import dev.sluice.core.Rig;
import dev.sluice.core.SettingsException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What an operator is told about the sections on limits and their store. */
class LimitSettingsTest {
  @RegisterExtension final Rig rig = new Rig();

  @Test
  void aSectionThatLimitsNothingIsNamedAsItIsWritten() {
    rig.client(new OpenClient("web", ""));
    rig.client(new OpenClient("api", "http://127.0.0.1:1"));
    rig.set("limits.\"example.org\".rate", "1/s");

    try (Log log = new Log()) {
      rig.platform();
      assertThat(log.text())
          .contains("limits.\"example.org\" has no effect", "The services are: api, web.");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"limits.\"example.org\".rate", "limits.web.buckets.\"host:example.org\".rate"})
  void aBadRateIsNamedAsItIsWritten(String key) {
    assertThatThrownBy(() -> rig.set(key, "fast").platform())
        .isInstanceOf(SettingsException.class)
        .hasMessageStartingWith(key + " cannot be used");
  }

  @Test
  void aStoreThatLacksAClassIsRefusedWithTheCause() {
    rig.set("store.type", "broken")
        .register(
            context ->
                context.addLimitStore(
                    "broken",
                    settings -> {
                      throw new NoClassDefFoundError("some/Driver");
                    }));

    assertThatThrownBy(rig::platform)
        .isInstanceOf(SettingsException.class)
        .hasMessageContainingAll("broken store", "NoClassDefFoundError: some/Driver");
  }
}
