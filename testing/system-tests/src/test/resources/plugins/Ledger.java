import dev.tactus.api.PluginContext;
import dev.tactus.api.service.Service;
import dev.tactus.api.service.ServiceContext;
import dev.tactus.api.service.ServiceProvider;
import dev.tactus.api.service.ServiceType;
import dev.tactus.api.store.Group;
import dev.tactus.api.store.Write;
import java.util.List;
import org.pf4j.Extension;

/**
 * Route 8/1 files an entry and counts it, in one write. 8/2 pages through them; 8/3 is the count.
 */
@Extension
public final class Ledger implements ServiceProvider {
  @Override
  public List<ServiceType> services(PluginContext plugin) {
    return List.of(ServiceType.atBoot("clerk", Clerk::new));
  }

  static final class Clerk implements Service {
    Clerk(ServiceContext context) {
      Group book = context.store().group("book");
      context.publicRoute(
          8,
          1,
          String.class,
          request -> {
            String entry = request.data();
            List<Write> writes = List.of(Write.put(entry, entry), Write.increment("#count", 1));
            request.replyWith(book.once(entry).write(writes));
          });
      context.publicRoute(
          8, 2, String.class, request -> request.replyWith(book.keys(request.data(), 1000)));
      context.publicRoute(
          8, 3, Void.class, request -> request.replyWith(book.get("#count", Long.class)));
    }
  }
}
