package dev.tactus.core.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Fills in {@code ${NAME}} and {@code ${NAME:-default}} from the environment.
 *
 * <p>Values are substituted after parsing, so they are never read as YAML, and a placeholder in a
 * comment is never looked up. Before parsing, the braces are replaced by private characters,
 * because YAML would read those in {@code {port: ${PORT}}} as its own syntax.
 */
record Placeholders(Map<String, String> environment) {
  private static final String OPEN = "\uE000";
  private static final String CLOSE = "\uE001";
  private static final String INSIDE = "([A-Za-z_]\\w*)(?::-([^}\\n" + CLOSE + "]*))?";
  private static final Pattern WRITTEN = Pattern.compile("\\$\\{(" + INSIDE + ")}");
  private static final Pattern HIDDEN = Pattern.compile("(\\$?)" + OPEN + INSIDE + CLOSE);

  static String hide(String yaml) {
    return WRITTEN.matcher(yaml).replaceAll(OPEN + "$1" + CLOSE);
  }

  JsonNode fill(JsonNode node, String key) {
    if (node instanceof ObjectNode section) {
      for (Map.Entry<String, JsonNode> entry : section.properties()) {
        entry.setValue(fill(entry.getValue(), (key.isEmpty() ? "" : key + ".") + entry.getKey()));
      }
    } else if (node instanceof ArrayNode items) {
      for (int i = 0; i < items.size(); i++) {
        items.set(i, fill(items.get(i), key));
      }
    } else if (node.isTextual()) {
      return TextNode.valueOf(
          HIDDEN
              .matcher(node.textValue())
              .replaceAll(found -> Matcher.quoteReplacement(valueOf(found, key))));
    }
    return node;
  }

  private String valueOf(MatchResult found, String key) {
    boolean escaped = !found.group(1).isEmpty();
    if (escaped) {
      return found.group().replace(OPEN, "{").replace(CLOSE, "}");
    }
    String value = environment.get(found.group(2));
    String fallback = found.group(3);
    if (fallback != null && (value == null || value.isEmpty())) {
      return fallback; // As in a shell: a container often sets a variable to nothing.
    }
    if (value == null) {
      throw new ConfException(key + ": the environment variable " + found.group(2) + " is not set");
    }
    return value;
  }
}
