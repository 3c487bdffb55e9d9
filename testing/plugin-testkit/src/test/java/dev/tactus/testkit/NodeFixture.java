package dev.tactus.testkit;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.tactus.api.TactusException;
import dev.tactus.api.service.Service;
import dev.tactus.api.service.ServiceContext;
import dev.tactus.api.service.ServiceProvider;
import dev.tactus.api.service.ServiceType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.slf4j.LoggerFactory;

/** A node whose services a test writes as lambdas, with what they noted and what was logged. */
abstract class NodeFixture {
  /** Login, rooms, reports and three authenticators. */
  static final int CORE_SERVICES = 6;

  final List<Object> seen = new ArrayList<>();
  final TestNode.Builder builder = TestNode.builder();
  TestNode node;

  private final Logger root = (Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);
  private final ListAppender<ILoggingEvent> log = new ListAppender<>();

  @BeforeEach
  void listen() {
    log.start();
    root.addAppender(log);
  }

  @AfterEach
  void stop() {
    root.detachAppender(log);
    if (node != null) {
      node.close();
    }
  }

  /** Starts the plugin {@code game}: these types, and then a boot service {@code main}. */
  void start(Consumer<ServiceContext> main, ServiceType... others) {
    ServiceProvider provider =
        plugin -> Stream.concat(Stream.of(others), Stream.of(atBoot("main", main))).toList();
    node = builder.plugin("game", provider).start();
  }

  static ServiceType atBoot(String name, Consumer<ServiceContext> setUp) {
    return ServiceType.atBoot(name, context -> serviceOf(context, setUp));
  }

  static ServiceType onDemand(String name, Consumer<ServiceContext> setUp) {
    return ServiceType.onDemand(name, context -> serviceOf(context, setUp));
  }

  static Service serviceOf(ServiceContext context, Consumer<ServiceContext> setUp) {
    setUp.accept(context);
    return new Service() {};
  }

  /** Notes the stage's value, or its failure's code and reason. */
  void note(CompletionStage<?> stage) {
    stage.whenComplete(
        (value, failure) ->
            seen.add(
                failure instanceof TactusException refusal
                    ? refusal.code() + " " + refusal.reason()
                    : failure != null ? failure.getMessage() : value));
  }

  @SuppressWarnings("DoNotCallSuggester") // Throwing is its job.
  static void bug() {
    throw new IllegalStateException("a bug");
  }

  static Duration ms(long millis) {
    return Duration.ofMillis(millis);
  }

  List<String> logged(String part) {
    return log.list.stream()
        .map(ILoggingEvent::getFormattedMessage)
        .filter(line -> line.contains(part))
        .toList();
  }
}
