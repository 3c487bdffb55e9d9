package dev.tactus.lua;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tactus.lua.vm.Functions;
import dev.tactus.lua.vm.Packed;
import java.util.Locale;
import org.slf4j.event.Level;

/** The modules that every VM has, be it a service's or a room's. */
record CommonFunctions(LuaEnvironment environment, Scripts scripts) {
  void define(String name, Functions.Module module) {
    switch (name) {
      case "system" -> defineSystem(module);
      case "text" -> TextFunctions.define(module);
      default -> {}
    }
  }

  private void defineSystem(Functions.Module module) {
    module.gives("settings", arguments -> scripts.settings());
    module.gives("has_script", arguments -> scripts.find(arguments.text(1)).isPresent());
    module.gives(
        "script",
        arguments ->
            scripts
                .find(arguments.text(1))
                .map(name -> new Functions.Results(Packed.of(scripts.source(name), name)))
                .orElse(null));
    module.does("print", arguments -> System.out.writeBytes(arguments.get(1, byte[].class)));
    module.does("exit", arguments -> environment.process.exit(arguments.small(1)));
    module.does(
        "log",
        arguments ->
            environment
                .log
                .atLevel(Level.valueOf(arguments.text(1).toUpperCase(Locale.ROOT)))
                .log("{}", new String(arguments.get(2, byte[].class), UTF_8)));
  }
}
