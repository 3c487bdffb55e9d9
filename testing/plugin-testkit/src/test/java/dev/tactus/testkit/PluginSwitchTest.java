package dev.tactus.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.api.service.ServiceProvider;
import dev.tactus.spi.admin.PluginControl;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code admin enable} and {@code admin disable}. */
class PluginSwitchTest extends AdminFixture {
  private boolean isBroken;

  private void startWithShop(boolean isOnInConf) {
    ServiceProvider shop =
        plugin ->
            List.of(
                atBoot(
                    "till",
                    context -> {
                      if (isBroken) {
                        bug();
                      }
                    }));
    builder.plugin("shop", shop).set("plugins.shop.enabled", "" + isOnInConf);
    start();
  }

  private String shop() {
    PluginControl.Entry entry =
        platform.plugins().list().stream()
            .filter(one -> one.id().equals("shop"))
            .findAny()
            .orElseThrow();
    return (entry.state() + " " + entry.note()).strip();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          true  | RUNNING                       | DISABLED disabled by admin disable, though the conf has it on
          false | DISABLED disabled by the conf | RUNNING enabled by admin enable, though the conf has it off
          """)
  void anOrderHoldsUntilItsOpposite(boolean isOnInConf, String byConf, String byOrder) {
    startWithShop(isOnInConf);
    assertThat(shop()).isEqualTo(byConf);

    done(platform.plugins().setEnabled("shop", !isOnInConf));
    done(platform.plugins().reload("game"));
    done(platform.plugins().reload("shop"));
    assertThat(shop()).isEqualTo(byOrder);
    node.crash();
    assertThat(shop()).isEqualTo(byOrder);

    done(platform.plugins().setEnabled("shop", isOnInConf));
    node.restart();
    assertThat(shop()).isEqualTo(byConf);
  }

  @Test
  void anOrderThatFailsLeavesNothingForTheNextStart() {
    startWithShop(false);
    isBroken = true;

    assertThat(done(platform.plugins().setEnabled("shop", true)))
        .map(PluginControl.Outcome::result)
        .containsExactly(PluginControl.Result.FAILED);
    node.restart();

    assertThat(shop()).isEqualTo("DISABLED disabled by the conf");
  }
}
