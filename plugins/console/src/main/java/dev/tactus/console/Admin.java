package dev.tactus.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tactus.api.PluginContext;
import dev.tactus.api.TactusException;
import dev.tactus.spi.Command;
import java.io.IOException;
import java.io.PrintStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.pf4j.Extension;

/** {@code tactus admin}, which finds the console of the node that the conf describes. */
@Extension
public final class Admin implements Command {
  private static final String HELP =
      """
      Usage: tactus admin COMMAND [--json] [--node ID] [--conf FILE] [--set KEY=VALUE]
      Operates the running node that the conf describes, and its cluster.

        --json             Print the API's answer, and no table
        --node ID          Ask that node alone
        --url URL          Use the console at this address
        --token-file FILE  Take the token from this file

      Commands:
      """;

  private static final Pattern URL =
      Pattern.compile("https?://(?:[\\w.-]+|\\[[\\w.:]+])(?::(\\d{1,5}))?(?:/[\\w./-]*)?");

  private final PluginContext plugin;

  public Admin(PluginContext plugin) {
    this.plugin = plugin;
  }

  @Override
  public String name() {
    return "admin";
  }

  @Override
  public String description() {
    return "Operates a running node: its plugins, services, rooms, players and records.";
  }

  @Override
  public int run(List<String> arguments, Shell shell) throws IOException {
    if (arguments.isEmpty()
        || arguments.get(0).equals("help")
        || arguments.contains("--help")
        || arguments.contains("-h")) {
      help(shell.out());
      return arguments.isEmpty() ? 2 : 0;
    }
    try {
      return perform(new ArrayList<>(arguments), shell);
    } catch (TactusException refusal) {
      shell.err().println("tactus: " + Printable.of(refusal.getMessage()));
      return refusal.code() == 400 ? 2 : 1;
    }
  }

  private int perform(List<String> words, Shell shell) throws IOException {
    boolean asJson = words.removeIf("--json"::equals);
    Optional<URI> url = AdminLine.take("url", words).map(Admin::address);
    Optional<Path> tokenFile = AdminLine.take("token-file", words).map(Path::of);
    if (words.equals(List.of("url"))) {
      AdminClient client = connect(url, tokenFile);
      String link = client.address() + "#token=" + URLEncoder.encode(client.token(), UTF_8);
      shell.out().println(asJson ? Json.object().put("url", link).toString() : link);
      return 0;
    }
    AdminLine line = AdminLine.parse(words);
    AdminClient client = connect(url, tokenFile);
    JsonNode answer;
    try {
      answer =
          line.file().isPresent()
              ? client.save(line.operation(), line.arguments(), line.file().get())
              : client.ask(line.operation(), line.arguments());
    } catch (TactusException refusal) {
      throw refusal.code() == 404 ? explain(refusal, line, client) : refusal;
    }
    if (asJson) {
      shell.out().println(Printable.of(answer.toString()));
    } else {
      Report.print(line.operation(), answer, shell.out(), shell.err());
    }
    return Report.showsFault(answer) ? 1 : 0;
  }

  /** An unknown command is usually a misspelt built-in one, so the error points to the help. */
  private static TactusException explain(
      TactusException notFound, AdminLine line, AdminClient client) throws IOException {
    String command = line.arguments().text("command");
    if (line.operation() != Operation.RUN
        || client
            .ask(Operation.COMMANDS, new Arguments(Json.object()))
            .findValuesAsText("name")
            .contains(command)) {
      return notFound;
    }
    return Arguments.mistake(
        "unknown command " + command + "; see `tactus admin --help` and `tactus admin commands`");
  }

  private AdminClient connect(Optional<URI> url, Optional<Path> tokenFile) throws IOException {
    ConsoleFiles files = findFiles();
    URI address =
        url.isPresent()
            ? url.get()
            : files
                .address()
                .orElseThrow(
                    () ->
                        new IOException(
                            "no running node has its console in "
                                + files.folder()
                                + "; give the node's own --conf and --set, and see whether its log says that the console is open"));
    return new AdminClient(address, ConsoleFiles.readToken(tokenFile.orElse(files.tokenFile())));
  }

  /**
   * The node's own console files, or else those of the gate that {@code tactus cluster} runs on
   * this conf.
   */
  private ConsoleFiles findFiles() throws IOException {
    ConsoleFiles own = new ConsoleFiles(plugin.dataDir());
    ConsoleFiles gate =
        new ConsoleFiles(
            own.folder().resolve("../../cluster/gate/plugins").resolve(plugin.id()).normalize());
    return own.address().isEmpty() && gate.address().isPresent() ? gate : own;
  }

  static URI address(String url) {
    TactusException misuse = Arguments.mistake("--url must be like http://127.0.0.1:15880");
    Matcher parts = URL.matcher(url);
    if (!parts.matches() || (parts.group(1) != null && Integer.parseInt(parts.group(1)) > 65_535)) {
      throw misuse;
    }
    try {
      return new URI(url.endsWith("/") ? url : url + "/");
    } catch (URISyntaxException malformed) {
      throw misuse;
    }
  }

  private static void help(PrintStream out) {
    out.print(HELP);
    out.printf("  %-42s %s%n", "url", "Print a link that opens the console's page, signed in");
    for (Operation operation : Operation.values()) {
      out.printf("  %-42s %s%n", operation.synopsis(), operation.description);
    }
  }
}
