package dev.tactus.lua.vm;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tactus.api.service.ServiceContext;
import dev.tactus.spi.lua.LuaArguments;
import dev.tactus.spi.lua.LuaBinding;
import dev.tactus.spi.lua.LuaModule;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Another plugin's module, in one VM. */
public final class BoundModule implements LuaModule {
  /**
   * A mapper keeps every class that it has met, and the lua plugin is never unloaded. So each
   * binding's class holds a mapper of its own, which goes when that class does.
   */
  private static final ClassValue<ObjectMapper> MAPPERS =
      new ClassValue<>() {
        @Override
        protected ObjectMapper computeValue(Class<?> binding) {
          return Packed.newMapper();
        }
      };

  private final Functions.Module module;
  private final ServiceContext context;
  private final ObjectMapper mapper;

  private BoundModule(Functions.Module module, ServiceContext context, ObjectMapper mapper) {
    this.module = module;
    this.context = context;
    this.mapper = mapper;
  }

  public static void define(LuaBinding binding, Functions.Module module, ServiceContext context) {
    binding.define(new BoundModule(module, context, MAPPERS.get(binding.getClass())), context);
  }

  @Override
  public void function(String name, Function<LuaArguments, ? extends @Nullable Object> body) {
    module.gives(name, given -> treeOf(body.apply(new Given(given))));
  }

  @Override
  public void procedure(String name, Consumer<LuaArguments> body) {
    module.does(name, given -> body.accept(new Given(given)));
  }

  @Override
  public void async(String name, Function<LuaArguments, CompletionStage<?>> body) {
    module.awaits(
        name, given -> context.adopt(body.apply(new Given(given)).thenApply(this::treeOf)));
  }

  private JsonNode treeOf(@Nullable Object value) {
    return mapper.valueToTree(value instanceof Optional<?> maybe ? maybe.orElse(null) : value);
  }

  private final class Given implements LuaArguments {
    private final Arguments arguments;

    Given(Arguments arguments) {
      this.arguments = arguments;
    }

    @Override
    public int count() {
      return arguments.count();
    }

    @Override
    public <T> T get(int position, Class<T> type) {
      return arguments.get(position, type, mapper);
    }

    @Override
    public <T> Optional<T> optional(int position, Class<T> type) {
      return arguments.isNil(position) ? Optional.empty() : Optional.of(get(position, type));
    }

    @Override
    public Consumer<@Nullable Object> listener(int position) {
      Consumer<JsonNode> listener = arguments.listener(position);
      return value -> listener.accept(treeOf(value));
    }
  }
}
