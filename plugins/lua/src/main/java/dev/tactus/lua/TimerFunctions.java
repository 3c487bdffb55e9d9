package dev.tactus.lua;

import dev.tactus.api.Timers;
import dev.tactus.lua.vm.Arguments;
import dev.tactus.lua.vm.Functions;
import dev.tactus.lua.vm.Vm;
import java.util.function.Function;
import java.util.function.Supplier;

/** The module {@code timers}. Each timer resumes a session. */
final class TimerFunctions {
  private TimerFunctions() {}

  static void define(Functions.Module module, Timers timers, Supplier<Vm> vm) {
    Function<Arguments, Runnable> resume =
        arguments -> {
          long session = arguments.integer(1);
          return () -> vm.get().resume(session, null, null);
        };
    module.gives("after", arguments -> timers.after(arguments.seconds(2), resume.apply(arguments)));
    module.gives("every", arguments -> timers.every(arguments.seconds(2), resume.apply(arguments)));
    module.gives("cancel", arguments -> timers.cancel(arguments.integer(1)));
  }
}
