package dev.tactus.core.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.reader.ReaderException;
import org.yaml.snakeyaml.reader.UnicodeReader;
import org.yaml.snakeyaml.scanner.ScannerException;

/** Reads YAML with all scalars as text, so that {@code no} and {@code 007} stay as written. */
public final class YamlTree {
  private static final int MAX_DEPTH = 50;

  /** Whitespace that starts with a tab, and the next character unless it starts a comment. */
  private static final Pattern TABS = Pattern.compile("(\\t[ \\t]*+)([^#\\r\\n])?");

  /** Text that was pasted from a web page is often indented with no-break spaces. */
  private static final Pattern INDENT = Pattern.compile("(?m)^[ \u00a0]+");

  private final String source;

  private YamlTree(String source) {
    this.source = source;
  }

  /** Reads a file of keys; an empty one has none. {@code source} names it in errors. */
  public static ObjectNode readKeys(InputStream yaml, String source) throws IOException {
    return readKeys(text(yaml, source), source);
  }

  static String text(InputStream yaml, String source) throws IOException {
    StringWriter text = new StringWriter();
    try {
      new UnicodeReader(yaml).transferTo(text);
    } catch (CharacterCodingException notUnicode) {
      throw new ConfException(source + " is not UTF-8; save it as UTF-8");
    }
    return text.toString();
  }

  static ObjectNode readKeys(String yaml, String source) {
    YamlTree reader = new YamlTree(source);
    Node root =
        reader.compose(
            INDENT.matcher(yaml).replaceAll(blanks -> " ".repeat(blanks.group().length())));
    if (root == null || root.getTag().equals(Tag.NULL)) {
      return JsonNodeFactory.instance.objectNode();
    }
    if (root instanceof MappingNode mapping) {
      return reader.convertMapping(mapping, 0);
    }
    throw reader.mistake(root.getStartMark(), "expected lines of the form 'key: value'");
  }

  static JsonNode read(String yaml, String source) {
    YamlTree reader = new YamlTree(source);
    Node root = reader.compose(yaml);
    return root == null ? NullNode.instance : reader.convert(root, 0);
  }

  private @Nullable Node compose(String yaml) {
    try {
      return composeDespiteTabs(yaml);
    } catch (MarkedYAMLException broken) {
      Mark start = broken.getContextMark();
      String context =
          start == null
              ? ""
              : " (" + broken.getContext() + " on line " + (start.getLine() + 1) + ")";
      long pasted = lineOf('\u00a0', yaml);
      String hint = pasted == 0 ? "" : "; line " + pasted + " has a no-break space";
      throw mistake(broken.getProblemMark(), broken.getProblem() + context + hint);
    } catch (ReaderException unprintable) {
      int character = unprintable.getCodePoint();
      String hint = character == 0 ? "; if the file is UTF-16, save it as UTF-8" : "";
      throw mistake(
          lineOf(character, yaml),
          "the character U+%04X is not allowed%s".formatted(character, hint));
    } catch (YAMLException unreadable) {
      throw new ConfException(source + ": " + unreadable.getMessage());
    }
  }

  /**
   * YAML allows a tab anywhere except in indentation, but SnakeYAML rejects some of them. Only the
   * tabs that it rejects are replaced by spaces, so tabs inside values are kept.
   */
  private @Nullable Node composeDespiteTabs(String yaml) {
    StringBuilder text = new StringBuilder(yaml);
    while (true) {
      try {
        return new Yaml(new LoaderOptions()).compose(new StringReader(text.toString()));
      } catch (ScannerException broken) {
        Mark place = broken.getProblemMark();
        int at = text.offsetByCodePoints(0, place.getIndex());
        Matcher tabs = TABS.matcher(text).region(at, text.length());
        if (!tabs.lookingAt()) {
          throw broken;
        }
        String before = text.substring(text.offsetByCodePoints(at, -place.getColumn()), at);
        if (before.isBlank() && tabs.group(2) != null) {
          throw mistake(place, "it is indented with a tab; indent with spaces");
        }
        text.replace(at, tabs.end(1), " ");
      }
    }
  }

  /** The first line that has the character, or 0. */
  private static long lineOf(int character, String yaml) {
    return yaml.substring(0, yaml.indexOf(character) + 1).lines().count();
  }

  /** Merges {@code over} into {@code base}, by section. An empty value overrides nothing. */
  public static ObjectNode merge(ObjectNode base, ObjectNode over) {
    ObjectNode merged = base.deepCopy();
    for (Map.Entry<String, JsonNode> entry : over.properties()) {
      JsonNode under = merged.get(entry.getKey());
      if (under instanceof ObjectNode lower && entry.getValue() instanceof ObjectNode upper) {
        merged.set(entry.getKey(), merge(lower, upper));
      } else if (under == null || !entry.getValue().isNull()) {
        merged.set(entry.getKey(), entry.getValue());
      }
    }
    return merged;
  }

  private JsonNode convert(Node node, int depth) {
    if (depth > MAX_DEPTH) {
      throw mistake(node.getStartMark(), "an alias contains itself");
    }
    if (node instanceof MappingNode mapping) {
      return convertMapping(mapping, depth);
    }
    if (node instanceof SequenceNode sequence) {
      ArrayNode items = JsonNodeFactory.instance.arrayNode();
      sequence.getValue().forEach(item -> items.add(convert(item, depth + 1)));
      return items;
    }
    return node.getTag().equals(Tag.NULL)
        ? NullNode.instance
        : TextNode.valueOf(((ScalarNode) node).getValue());
  }

  private ObjectNode convertMapping(MappingNode mapping, int depth) {
    ObjectNode keys = JsonNodeFactory.instance.objectNode();
    ObjectNode inherited = JsonNodeFactory.instance.objectNode();
    for (NodeTuple entry : mapping.getValue()) {
      Mark place = entry.getKeyNode().getStartMark();
      if (!(entry.getKeyNode() instanceof ScalarNode key)) {
        throw mistake(place, "a key must be a plain word");
      }
      JsonNode value = convert(entry.getValueNode(), depth + 1);
      if (key.getTag().equals(Tag.MERGE) && value instanceof ObjectNode parent) {
        inherited.setAll(parent);
      } else if (keys.replace(key.getValue(), value) != null) {
        throw mistake(place, "the key " + key.getValue() + " is repeated");
      }
    }
    return inherited.setAll(keys);
  }

  private ConfException mistake(Mark place, String problem) {
    return mistake(place.getLine() + 1L, problem);
  }

  private ConfException mistake(long line, String problem) {
    return new ConfException(source + ", line " + line + ": " + problem);
  }
}
