package dev.tactus.client;

import static dev.tactus.client.ScriptedServer.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonPatchTest {
  private static JsonNode apply(String state, String op, String path) {
    ObjectNode operation = (ObjectNode) json("{'value':9}");
    operation.put("op", op).put("path", path);
    return JsonPatch.apply(json(state), JsonNodeFactory.instance.arrayNode().add(operation));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          {'a':1}         | add     | /b     | {'a':1,'b':9}
          {'a':1}         | add     | /a     | {'a':9}
          {'a':null}      | replace | /a     | {'a':9}
          {'a':1,'b':2}   | remove  | /a     | {'b':2}
          {'a':1}         | replace | ""     | 9
          {'a/b':{'~':1}} | replace | /a~1b/~0 | {'a/b':{'~':9}}
          {'~1':1}        | remove  | /~01   | {}
          {'':{'':1}}     | replace | //     | {'':{'':9}}
          {'0':1,'-':2}   | replace | /-     | {'0':1,'-':9}
          {'0':1}         | replace | /0     | {'0':9}
          [1,2]           | add     | /0     | [9,1,2]
          [1,2]           | add     | /2     | [1,2,9]
          [1,2]           | add     | /-     | [1,2,9]
          [1,[2,3]]       | replace | /1/1   | [1,[2,9]]
          [1,2]           | remove  | /0     | [2]
          """)
  void anOperationApplies(String state, String op, String path, String patched) {
    assertThat(apply(state, op, path)).isEqualTo(json(patched));
  }

  @Test
  void theNewStateSharesWhatIsUntouchedAndNeitherArgumentChanges() {
    String before = "{'a':[{'x':1},{'x':2}],'b':{}}";
    String operations =
        "[{'op':'replace','path':'/a/1/x','value':3},{'op':'add','path':'/c','value':[]},"
            + "{'op':'add','path':'/c/0','value':4}]";
    JsonNode state = json(before);
    JsonNode patch = json(operations);
    JsonNode patched = JsonPatch.apply(state, patch);
    assertThat(patched).isEqualTo(json("{'a':[{'x':1},{'x':3}],'b':{},'c':[4]}"));
    assertThat(patched.at("/a/0")).isSameAs(state.at("/a/0"));
    assertThat(state).isEqualTo(json(before));
    assertThat(patch).isEqualTo(json(operations));
  }

  @ParameterizedTest
  @CsvSource({
    "replace, /b",
    "remove, /b",
    "add, /b/c",
    "add, /a/3",
    "add, /a/01",
    "add, /a/x",
    "add, /a/0/x",
    "remove, /a/2",
    "remove, /a/-",
    "move, /a",
    "add, a"
  })
  void oneThatDoesNotFitIsRefused(String op, String path) {
    assertThatThrownBy(() -> apply("{'a':[1,2]}", op, path))
        .isInstanceOf(IllegalArgumentException.class);
  }
}
