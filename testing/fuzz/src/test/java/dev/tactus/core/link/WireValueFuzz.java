package dev.tactus.core.link;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.ByteString;
import dev.tactus.core.packet.Value;
import dev.tactus.core.value.Values;
import dev.tactus.fuzz.Seeds;
import dev.tactus.lua.vm.Packed;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

class WireValueFuzz {
  private static final Values VALUES = new Values();

  static Stream<byte[]> seeds() {
    return Seeds.luaValues();
  }

  /** Lua's values make the trees, since those have bytes in any place and under any name. */
  @MethodSource("seeds")
  @FuzzTest
  void aValueCrossesALinkUnchanged(byte[] packed) throws IOException {
    List<JsonNode> trees;
    try {
      trees = Packed.read(ByteString.copyFrom(packed));
    } catch (IllegalArgumentException notPacked) {
      return;
    }
    for (JsonNode tree : trees.stream().filter(WireValueFuzz::isData).toList()) {
      Value sent = Value.parseFrom(WireValues.of(VALUES.copy(tree)).toByteString());
      JsonNode arrived = VALUES.dataType(JsonNode.class).read(WireValues.payloadOf(sent));
      // A copy forgets which keys were numbers, which only the store is promised to keep.
      assertThat(Packed.of(arrived)).as("%s", tree).isEqualTo(Packed.of(tree.<JsonNode>deepCopy()));
    }
  }

  /** JSON has no functions, NaN or infinity. */
  private static boolean isData(JsonNode tree) {
    return !tree.isPojo()
        && Double.isFinite(tree.doubleValue())
        && tree.valueStream().allMatch(WireValueFuzz::isData);
  }
}
