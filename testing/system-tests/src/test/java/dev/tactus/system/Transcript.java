package dev.tactus.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import java.io.Closeable;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * A client's talk with a node, an envelope a line: {@code >} was sent, and {@code <} came back.
 * {@code $room}, {@code $resume}, {@code $ticket} and {@code $time} stand for what differs in each
 * run.
 */
final class Transcript implements Closeable {
  private static final ObjectMapper MAPPER = new ObjectMapper();
  private static final Pattern ROOM = Pattern.compile("(?<=\")\\d{11,20}(?=\")");
  private static final Pattern TOKEN = Pattern.compile("(?<=\"resume\":\")[^\"]+");

  enum Dialect {
    JSON {
      @Override
      byte[] encode(String line) {
        return line.getBytes(UTF_8);
      }

      @Override
      String decode(byte[] body) {
        return new String(body, UTF_8);
      }
    },

    /** A line has the fields by their numbers, so it owes nothing to today's schema. */
    PROTOBUF {
      private static final int PROTO_FIELD = 10;
      private static final int JSON_FIELD = 11;

      @Override
      byte[] encode(String line) throws IOException {
        UnknownFieldSet.Builder envelope = UnknownFieldSet.newBuilder();
        for (Map.Entry<String, JsonNode> field : MAPPER.readTree(line).properties()) {
          int number = Integer.parseInt(field.getKey());
          JsonNode value = field.getValue();
          UnknownFieldSet.Field.Builder encoded = UnknownFieldSet.Field.newBuilder();
          if (number == JSON_FIELD) {
            encoded.addLengthDelimited(ByteString.copyFromUtf8(value.toString()));
          } else if (number == PROTO_FIELD) {
            encoded.addLengthDelimited(ByteString.fromHex(value.asText()));
          } else if (value.isTextual()) {
            encoded.addLengthDelimited(ByteString.copyFromUtf8(value.asText()));
          } else {
            encoded.addVarint(value.asLong());
          }
          envelope.addField(number, encoded.build());
        }
        return envelope.build().toByteArray();
      }

      @Override
      String decode(byte[] body) throws IOException {
        ObjectNode line = MAPPER.createObjectNode();
        for (var field : UnknownFieldSet.parseFrom(body).asMap().entrySet()) {
          int number = field.getKey();
          String name = Integer.toString(number);
          field.getValue().getVarintList().forEach(value -> line.put(name, value));
          for (ByteString bytes : field.getValue().getLengthDelimitedList()) {
            switch (number) {
              case JSON_FIELD -> line.set(name, MAPPER.readTree(bytes.toStringUtf8()));
              case PROTO_FIELD -> line.put(name, HexFormat.of().formatHex(bytes.toByteArray()));
              default -> line.put(name, bytes.toStringUtf8());
            }
          }
        }
        return line.toString();
      }
    };

    abstract byte[] encode(String line) throws IOException;

    abstract String decode(byte[] body) throws IOException;
  }

  private final Dialect dialect;
  private final Path file;
  private final Wire wire;
  private String room = "";
  private String token = "";

  Transcript(Release release, Dialect dialect, ServerProcess node) throws IOException {
    this.dialect = dialect;
    this.file = release.file("wire-" + dialect.name().toLowerCase(Locale.ROOT) + ".txt");
    this.wire =
        dialect == Dialect.JSON
            ? Wire.pack(Wire.connect(node.tcpPort()), 0)
            : Wire.be16(Wire.connect(node.port("protobuf")));
  }

  /** Sends the file's requests. What each one brings may come in any order, with more fields. */
  void replay() throws IOException {
    for (String exchange : Files.readString(file).split("(?m)^(?=>)", -1)) {
      List<String> lines = exchange.lines().map(line -> line.substring(2)).toList();
      send(lines.get(0));
      List<JsonNode> got = new ArrayList<>();
      while (got.size() < lines.size() - 1) {
        got.add(MAPPER.readTree(receive()));
      }
      for (String line : lines.subList(1, lines.size())) {
        ObjectNode expected = (ObjectNode) MAPPER.readTree(line);
        expected.remove(List.of("msg", "6")); // A sentence for people is no promise.
        assertThat(got).as("%s", exchange).anyMatch(envelope -> covers(envelope, expected));
      }
    }
  }

  private static boolean covers(JsonNode actual, JsonNode expected) {
    if (expected.isArray()) {
      return actual.isArray()
          && actual.size() == expected.size()
          && IntStream.range(0, actual.size())
              .allMatch(i -> covers(actual.get(i), expected.get(i)));
    }
    return expected.isObject()
        ? actual.isObject()
            && expected
                .propertyStream()
                .allMatch(field -> covers(actual.path(field.getKey()), field.getValue()))
        : actual.equals(expected);
  }

  /** Sends the file's requests, and writes it anew with what comes back. */
  void record() throws IOException {
    wire.socket.setSoTimeout(1000);
    List<String> lines = new ArrayList<>();
    for (String line : Files.readAllLines(file)) {
      if (line.startsWith(">")) {
        lines.add(line);
        send(line.substring(2));
        try {
          while (true) {
            lines.add("< " + receive());
          }
        } catch (SocketTimeoutException silence) {
          assertThat(lines).as("an answer").last().isNotEqualTo(line);
        }
      }
    }
    Files.write(file, lines);
  }

  private void send(String line) throws IOException {
    wire.write(wire.frame(dialect.encode(line.replace("$room", room).replace("$resume", token))));
  }

  private String receive() throws IOException {
    String line = dialect.decode(wire.readBody());
    ROOM.matcher(line).results().forEach(id -> room = id.group());
    TOKEN.matcher(line).results().forEach(found -> token = found.group());
    return ROOM.matcher(TOKEN.matcher(line).replaceAll("\\$resume"))
        .replaceAll("\\$room")
        .replaceAll("(?<=\"ticket\":\")[^\"]+", "\\$ticket")
        .replaceAll("(?<=\"time\":)\\d+", "\"\\$time\"");
  }

  @Override
  public void close() throws IOException {
    wire.close();
  }
}
