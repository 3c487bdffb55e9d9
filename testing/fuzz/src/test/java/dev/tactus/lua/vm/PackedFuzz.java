package dev.tactus.lua.vm;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.ByteString;
import dev.tactus.fuzz.Allocation;
import dev.tactus.fuzz.Seeds;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

class PackedFuzz {
  static Stream<byte[]> seeds() {
    return Seeds.luaValues();
  }

  @MethodSource("seeds")
  @FuzzTest
  void whatJavaReadsItCanWriteBack(byte[] bytes) {
    List<JsonNode> values;
    try {
      values = Allocation.bounded(bytes, () -> Packed.read(ByteString.copyFrom(bytes)));
    } catch (IllegalArgumentException notPacked) {
      return;
    }
    if (values.stream().noneMatch(PackedFuzz::hasCallback)) {
      assertThat(Packed.read(Packed.of(values.toArray()))).isEqualTo(values);
    }
  }

  /** Those only ever go from Lua to Java. */
  private static boolean hasCallback(JsonNode value) {
    return value.isPojo() || value.valueStream().anyMatch(PackedFuzz::hasCallback);
  }
}
