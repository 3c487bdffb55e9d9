package dev.tactus.core.capture;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.core.value.Json;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InterpolationTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      {'x':1.0,'hp':8}                | {'x':2.0,'hp':0}                | {'x':1.25,'hp':8}
      {'x':0}                         | {'x':10}                        | {'x':3}
      {'x':0}                         | {'x':0.5}                       | {'x':0.125}
      {'x':[0,{'a':4}],'n':[0]}       | {'x':[4,{'a':8}],'n':[4]}       | {'x':[1,{'a':5}],'n':[0]}
      {'a':{'x':0},'b':{'x':0}}       | {'b':{'x':4},'c':{'x':4}}       | {'a':{'x':0},'b':{'x':1}}
      [{'id':1,'x':0},{'id':2,'x':0}] | [{'id':2,'x':8}]                | [{'id':1,'x':0},{'id':2,'x':2}]
      [{'x':0},{'x':4}]               | [{'x':4},{'x':0}]               | [{'x':1},{'x':3}]
      [{'x':0},{'x':4}]               | [{'x':4}]                       | [{'x':0},{'x':4}]
      {'x':0}                         | {'x':null}                      | {'x':0}
      {'x':[0]}                       | {'x':{'0':4}}                   | {'x':[0]}
      {'x':-1.0E308}                  | {'x':1.0E308}                   | {'x':-1.0E308}
      """)
  void aQuarterOfTheWay(String earlier, String later, String between) {
    assertThat(new Interpolation(Set.of("x")).between(parse(earlier), parse(later), 0.25).toJson())
        .hasToString(between.replace('\'', '"'));
  }

  private static Capture parse(String json) {
    return Capture.parse(new Json(json.replace('\'', '"').getBytes(UTF_8)));
  }
}
