package dev.tactus.console;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tactus.api.TactusException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What was typed after {@code tactus admin}. A mistake is a 400. */
record AdminLine(Operation operation, Arguments arguments, Optional<Path> file) {
  private static final Pattern OPTION = Pattern.compile("--([a-z-]+)(?:=(.*))?", Pattern.DOTALL);

  /** Removes an option and its value from the words. */
  static Optional<String> take(String name, List<String> words) {
    for (int i = 0; i < words.size(); i++) {
      Matcher option = OPTION.matcher(words.get(i));
      if (option.matches() && option.group(1).equals(name)) {
        words.remove(i);
        if (option.group(2) == null && i == words.size()) {
          throw Arguments.mistake("--" + name + " needs a value");
        }
        return Optional.of(option.group(2) == null ? words.remove(i) : option.group(2));
      }
    }
    return Optional.empty();
  }

  static AdminLine parse(List<String> typed) {
    List<String> words = new ArrayList<>(typed);
    ObjectNode values = Json.object();
    take(Arguments.NODE, words).ifPresent(node -> values.put(Arguments.NODE, node));
    Optional<Operation> builtIn = words.stream().findFirst().flatMap(Operation::named);
    builtIn.ifPresent(found -> words.remove(0));
    Operation operation = builtIn.orElse(Operation.RUN);
    TactusException misuse = Arguments.mistake("usage: tactus admin " + operation.synopsis());

    for (Operation.Parameter parameter : operation.parameters()) {
      if (parameter.isOption()) {
        take(parameter.name(), words).ifPresent(value -> values.put(parameter.name(), value));
      }
    }
    boolean hasStrayOption = words.stream().anyMatch(OPTION.asMatchPredicate());
    if ((hasStrayOption && operation != Operation.RUN)
        || (operation.givesFile() && words.isEmpty())) {
      throw misuse;
    }
    Optional<Path> file =
        operation.givesFile()
            ? Optional.of(Path.of(words.remove(words.size() - 1)))
            : Optional.empty();
    for (Operation.Parameter parameter : operation.parameters()) {
      if (parameter.isList()) {
        words.forEach(values.putArray(parameter.name())::add);
        words.clear();
      } else if (!parameter.isOption() && !words.isEmpty()) {
        values.put(parameter.name(), words.remove(0));
      } else if (parameter.isRequired()) {
        throw misuse;
      }
    }
    if (!words.isEmpty()) {
      throw misuse;
    }
    return new AdminLine(operation, new Arguments(values), file);
  }
}
