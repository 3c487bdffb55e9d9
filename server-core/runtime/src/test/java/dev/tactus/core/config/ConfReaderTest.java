package dev.tactus.core.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfReaderTest {
  @TempDir Path home;
  private final Map<String, String> environment = new HashMap<>();

  private Conf parse(String yaml, String... overrides) {
    return new ConfReader(home, environment).parse(yaml, "my.yaml", List.of(overrides));
  }

  private Conf read(byte[] bytes) throws IOException {
    Path file = Files.write(home.resolve("my.yaml"), bytes);
    return new ConfReader(home, environment).read(file, List.of());
  }

  private void assertRefused(String message, String yaml, String... overrides) {
    assertThatThrownBy(() -> parse(yaml, overrides))
        .isInstanceOf(ConfException.class)
        .hasMessageContaining(message);
  }

  @Test
  void theDefaultsAreTheDocumentedOnes() {
    Conf conf = new ConfReader(home, environment).read(null, List.of());

    assertThat(conf.tickHertz()).isEqualTo(10);
    assertThat(conf.quotaPerTick()).hasMillis(100);
    assertThat(conf.dataDir()).isEqualTo(home.resolve("data"));
    assertThat(conf.pluginsDir()).containsExactly(home.resolve("plugins-dist"));
    assertThat(conf.limits().maxFrameBytes()).isEqualTo(262_144);
    assertThat(conf.cluster()).isNull();
    assertThat(conf.listeners().values())
        .filteredOn(ListenerConf::hasPort)
        .extracting(listener -> listener.bind() + ":" + listener.port())
        .containsExactly("127.0.0.1:15888", "127.0.0.1:15889");
  }

  @Test
  void theShippedConfRepeatsTheDefaults() {
    Path shipped = Path.of(System.getProperty("tactus.home"), "conf/server.yaml");

    assertThat(new ConfReader(home, environment).read(shipped, List.of())).isEqualTo(parse(""));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "# a comment",
        "---\n",
        "{}",
        "limits:\nserver:\nplugins:\nlisteners:\ncluster:\nlog:\n",
        "limits: {}\nlisteners: {}",
        "tick_hertz:",
        "listeners:\n  tcp:\n  web: {}\n  udp:\n  webtransport:"
      })
  void anythingEmptyMeansTheDefaults(String yaml) {
    assertThat(parse(yaml)).isEqualTo(parse(""));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          tick_herz: 5                      | unknown key tick_herz; did you mean tick_hertz?
          limits: {maxFrameBytes: 5}        | did you mean limits.max_frame_bytes?
          listeners: {a: {prot: 1}}         | listeners.a.prot; did you mean listeners.a.port?
          tick_hertz: fast                  | tick_hertz must be a whole number
          tick_hertz: 1.5                   | tick_hertz must be a whole number
          tick_hertz: 99999999999           | tick_hertz must be a whole number
          tick_hertz: [1]                   | tick_hertz must be a whole number
          tick_hertz: -1                    | tick_hertz must be from 0 to 1000, not -1
          debug: maybe                      | debug must be true or false, not 'maybe'
          quota_per_tick: 100               | quota_per_tick must be a time with its unit
          load_smooth_bias: .nan            | load_smooth_bias must be a number
          data_dir: ''                      | data_dir must be a path
          limits: 5                         | limits must be a section of keys
          limits: {mailbox: 0}              | limits.mailbox must be 1 or more
          server: {roles: [gaet]}           | server.roles must be one of [gate,
          server: {tag: [a]}                | server.tag must be text
          listeners: {a: {}}                | listeners.a: needs a port
          listeners: {a: }                  | listeners.a
          listeners: [a]                    | listeners must be a section of keys
          listeners: {a: {port: 70000}}     | listeners.a.port must be from 0 to 65535
          listeners: {a: {port: 1}, b: {port: 1}} | listeners.b.port is 1, and so is listeners.a.port
          plugins: {chat: false}            | plugins.chat must be a section of keys
          plugins: [chat]                   | plugins must be a section of keys
          server: {tag: ${UNSET}}           | server.tag: the environment variable UNSET is not set
          """)
  void aMistakeNamesItsKey(String yaml, String message) {
    assertRefused(message, yaml);
  }

  @Test
  void noBreakSpacesIndentAsSpacesDo() {
    assertThat(parse("server:\n\u00a0\u00a0id: 7\n\u00a0 tag: a\u00a0b").server())
        .isEqualTo(parse("server: {id: 7, tag: a\u00a0b}").server());
  }

  @Test
  void aSyntaxErrorNamesItsLine() {
    assertRefused("my.yaml, line 3: the key debug is repeated", "debug: no\n\ndebug: yes");
    assertRefused("my.yaml, line 3: the key id is repeated", "server:\n  id: 1\n  id: 2");
    assertRefused("my.yaml, line 2: it is indented with a tab", "server:\n\tid: 1");
    assertRefused("line 3: it is indented with a tab", "server:\r\n  id: 1\r\n  \ttag: a");
    assertRefused("if the file is UTF-16, save it as UTF-8", "d\0e\0");
    assertRefused("line 2 has a no-break space", "server:\n  id:\u00a01\n  tag: a");
    assertRefused("on line 2", "debug: no\nserver: {id: 1\ntick_hertz: 5\n");
    assertRefused("my.yaml, line 3: expected lines", "# mine\n\ntick_hertz=5");
    assertRefused("my.yaml, line 2: the character U+001B", "debug: no\n\033[0m");
  }

  @Test
  void aValueIsReadAsItsKeysType() {
    Conf conf = parse("tick_hertz: '30'\ndebug: Yes\nquota_per_tick: 1.5s\nserver: {tag: no}");

    assertThat(conf.tickHertz()).isEqualTo(30);
    assertThat(conf.debug()).isTrue();
    assertThat(conf.quotaPerTick()).hasMillis(1500);
    assertThat(conf.server().tag()).isEqualTo("no");
    assertThat(parse("server: {tag: 1.10}").server().tag()).isEqualTo("1.10");
    assertThat(parse("server: {id: 010}").server().id()).isEqualTo(10);
  }

  @Test
  void listenersReplaceTheDefaultsButSetChangesOne() {
    assertThat(parse("listeners: {mine: {port: 1}}").listeners()).containsOnlyKeys("mine");
    assertThat(parse("", "listeners.tcp.port=1").listeners().values())
        .filteredOn(ListenerConf::hasPort)
        .extracting(ListenerConf::port)
        .containsExactly(1, 15889);
  }

  @Test
  void setOverridesTheFileAndTheLastOneWins() {
    Conf conf =
        parse(
            "server: {id: 4}\ntick_hertz: 5",
            "tick_hertz=6",
            "tick_hertz=7",
            "server.tag=a=b: #c",
            "plugins_dir=[a, b c]");

    assertThat(conf.tickHertz()).isEqualTo(7);
    assertThat(conf.server().id()).isEqualTo(4);
    assertThat(conf.server().tag()).isEqualTo("a=b: #c");
    assertThat(conf.pluginsDir()).containsExactly(home.resolve("a"), home.resolve("b c"));
    assertRefused("--set takes KEY=VALUE", "", "debug");
    assertRefused("did you mean server.tag?", "", "server.tga=x");
  }

  @Test
  void aVariablesValueIsNeverReadAsYaml() {
    environment.putAll(Map.of("ID", "7", "TAG", "a: {b}, #$1 ${ID}"));

    Conf.Server server = parse("server: {id: ${ID}, tag: ${TAG}} # ${UNSET}").server();

    assertThat(server.id()).isEqualTo(7);
    assertThat(server.tag()).isEqualTo("a: {b}, #$1 ${ID}");
  }

  @Test
  void aPlaceholderHasADefaultAndAnEscape() {
    environment.put("EMPTY", "");

    assertThat(parse("server: {tag: '${UNSET:-a} ${EMPTY:-b} $${C}'}").server().tag())
        .isEqualTo("a b ${C}");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void aFileSavedOnWindowsReadsLikeAnyOther(String charset) throws IOException {
    byte[] saved = "\uFEFFserver:\r\n  tag: café\r\ndebug: true\r\n".getBytes(charset);

    assertThat(read(saved)).isEqualTo(parse("server: {tag: café}\ndebug: true"));
  }

  @Test
  void aFileThatCannotBeReadIsNamed() {
    assertThatThrownBy(() -> read("server: {tag: café}".getBytes(ISO_8859_1)))
        .hasMessageEndingWith("my.yaml is not UTF-8; save it as UTF-8");
    assertThatThrownBy(() -> new ConfReader(home, environment).read(home.resolve("x"), List.of()))
        .hasMessage("there is no conf file " + home.resolve("x"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "server:\n  id:\t2\n  tag:\t\t'🎲\tb'\t\n",
        "server:\t# 🎲\r\n\t\r\n  id: 2\t# mine\r\n\t# more\r\n  tag: \"🎲\tb\"\r\n\t",
        "server: {tag: '🎲\tb',\tid: 2}\t \t"
      })
  void aTabThatDoesNotIndentIsABlankOrPartOfItsValue(String yaml) {
    assertThat(parse(yaml)).isEqualTo(parse("server: {id: 2, tag: \"🎲\\tb\"}"));
  }

  @Test
  void aTildeIsTheUsersHome() {
    assertThat(parse("data_dir: ~/games").dataDir())
        .isEqualTo(Path.of(System.getProperty("user.home"), "games"));
  }
}
