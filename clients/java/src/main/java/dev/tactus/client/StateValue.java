package dev.tactus.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;

/**
 * A part of a state, with what a delta needs to know of it and a {@code JsonNode} doesn't tell. It
 * never changes, so later states share it.
 *
 * @param keys an object's, in the order of its members
 * @param count how many values it holds at any depth, itself included
 */
record StateValue(
    Kind kind, JsonNode json, List<String> keys, List<StateValue> members, int count) {

  /** In the order of their numbers in a frame. */
  enum Kind {
    NULL,
    BOOLEAN,
    WHOLE,
    REAL,
    STRING,
    LIST,
    OBJECT,
    OTHER_NUMBER
  }

  static StateValue scalar(Kind kind, JsonNode json) {
    return new StateValue(kind, json, List.of(), List.of(), 1);
  }

  /** The node is the smallest that fits, as it is when JSON is parsed. */
  static StateValue whole(long value) {
    return scalar(
        Kind.WHOLE, value == (int) value ? IntNode.valueOf((int) value) : LongNode.valueOf(value));
  }

  static StateValue real(double value) {
    return scalar(Kind.REAL, DoubleNode.valueOf(value));
  }

  static StateValue list(List<StateValue> members) {
    ArrayNode json = JsonNodeFactory.instance.arrayNode(members.size());
    int count = 1;
    for (StateValue member : members) {
      json.add(member.json);
      count += member.count;
    }
    return new StateValue(Kind.LIST, json, List.of(), members, count);
  }

  static StateValue object(List<String> keys, List<StateValue> members) {
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    int count = 1;
    for (int i = 0; i < keys.size(); i++) {
      StateValue member = members.get(i);
      BitReader.require(
          json.replace(keys.get(i), member.json) == null, "an object has a key twice");
      count += member.count;
    }
    return new StateValue(Kind.OBJECT, json, keys, members, count);
  }
}
