package dev.tactus.core.value;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.module.SimpleModule;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;

/** How format 1 sorts maps and sets. Its digests depend on these very bytes. */
final class CanonicalJson {
  private CanonicalJson() {}

  static ObjectMapper copyOf(ObjectMapper plain) {
    ObjectMapper sorting = plain.copy().enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS);
    sorting.configure(JsonNodeFeature.WRITE_PROPERTIES_SORTED, true);
    return sorting.registerModule(new SimpleModule().addSerializer(Set.class, new Sets(sorting)));
  }

  private static final class Sets extends JsonSerializer<Object> {
    private final ObjectMapper mapper;

    Sets(ObjectMapper mapper) {
      this.mapper = mapper;
    }

    @Override
    public void serialize(Object set, JsonGenerator json, SerializerProvider provider)
        throws IOException {
      List<String> members = new ArrayList<>();
      for (Object member : (Set<?>) set) {
        members.add(mapper.writeValueAsString(member));
      }
      if (!(set instanceof SortedSet)) {
        Collections.sort(members);
      }
      json.writeRawValue("[" + String.join(",", members) + "]");
    }
  }
}
