import dev.tactus.spi.Command;
import java.util.List;
import org.pf4j.Extension;

/** Prints its arguments and the thread's class loader; with none, acts as if a class is missing. */
@Extension
public final class Repeat implements Command {
  @Override
  public String name() {
    return "repeat";
  }

  @Override
  public String description() {
    return "Prints its arguments.";
  }

  @Override
  public int run(List<String> arguments, Shell shell) {
    if (arguments.isEmpty()) {
      throw new NoClassDefFoundError("some/Library");
    }
    shell
        .out()
        .println(arguments + " in " + Thread.currentThread().getContextClassLoader().getName());
    return 1;
  }
}
