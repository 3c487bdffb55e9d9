package dev.tactus.core.value;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.Module;
import com.fasterxml.jackson.databind.SerializationConfig;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.ContainerNode;
import com.fasterxml.jackson.databind.ser.BeanSerializerModifier;
import com.fasterxml.jackson.databind.ser.std.BeanSerializerBase;
import com.fasterxml.jackson.databind.type.ArrayType;
import com.fasterxml.jackson.databind.type.CollectionType;
import com.fasterxml.jackson.databind.type.MapType;
import java.io.IOException;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Writes null in place of a reference that leads back to an enclosing object, or that nests too
 * deep. Tracking objects is slow, so this is used only after a value has failed without it.
 */
final class Cycles extends BeanSerializerModifier {
  private static final long serialVersionUID = 1;

  /**
   * Objects that all refer to each other have an exponential number of paths. So after this many
   * cuts, no object is written a second time.
   */
  private static final int MOST_CUTS = 10_000;

  private static final class Walk {
    final Set<Object> open = Collections.newSetFromMap(new IdentityHashMap<>());
    int cuts;
  }

  private Cycles() {}

  static Module module() {
    return new SimpleModule()
        .addSerializer(ContainerNode.class, new WrappedSerializer(new Trees(), Cycles::write))
        .setSerializerModifier(new Cycles());
  }

  /** A tree would write its own children, and none of them would be guarded. */
  private static final class Trees extends JsonSerializer<JsonNode> {
    @Override
    public void serialize(JsonNode tree, JsonGenerator json, SerializerProvider provider)
        throws IOException {
      Map<String, JsonNode> fields = new TreeMap<>();
      tree.forEachEntry(fields::put);
      provider.defaultSerializeValue(tree.isArray() ? tree.valueStream().toArray() : fields, json);
    }
  }

  @Override
  public JsonSerializer<?> modifySerializer(
      SerializationConfig config, BeanDescription bean, JsonSerializer<?> own) {
    return own instanceof BeanSerializerBase && !own.usesObjectId() ? guarded(own) : own;
  }

  @Override
  public JsonSerializer<?> modifyArraySerializer(
      SerializationConfig config, ArrayType type, BeanDescription bean, JsonSerializer<?> own) {
    return guarded(own);
  }

  @Override
  public JsonSerializer<?> modifyCollectionSerializer(
      SerializationConfig config,
      CollectionType type,
      BeanDescription bean,
      JsonSerializer<?> own) {
    return guarded(own);
  }

  @Override
  public JsonSerializer<?> modifyMapSerializer(
      SerializationConfig config, MapType type, BeanDescription bean, JsonSerializer<?> own) {
    return guarded(own);
  }

  private static JsonSerializer<?> guarded(JsonSerializer<?> own) {
    return new WrappedSerializer(own, Cycles::write);
  }

  private static void write(
      Object value, ValueGenerator json, SerializerProvider provider, WrappedSerializer.Rest rest)
      throws IOException {
    Walk walk = provider.getAttribute(Walk.class) instanceof Walk begun ? begun : new Walk();
    provider.setAttribute(Walk.class, walk);
    boolean isTooDeep =
        json.getOutputContext().getNestingDepth() + ValueGenerator.LEVELS_A_PART
            >= ValueGenerator.MAX_DEPTH;
    if (isTooDeep || !walk.open.add(value)) {
      walk.cuts++;
      json.encoding()
          .note((isTooDeep ? "nests too deep" : "makes a cycle") + ", and is sent as null");
      json.writeNull();
      return;
    }
    rest.write(value);
    if (walk.cuts < MOST_CUTS) {
      walk.open.remove(value);
    }
  }
}
