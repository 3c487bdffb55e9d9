package dev.tactus.core.cli;

import dev.tactus.core.boot.Node;
import dev.tactus.core.config.Conf;
import dev.tactus.core.plugin.ApiVersion;
import dev.tactus.core.plugin.Plugins;
import dev.tactus.core.session.Route;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What {@code run} and {@code check} print of a node. */
final class Banner {
  private Banner() {}

  static String of(Conf conf, Node node) {
    Node.Summary summary = node.summary();
    Map<String, List<String>> routesByOwner =
        summary.routes().stream()
            .collect(
                Collectors.groupingBy(
                    route -> route.service().name(),
                    LinkedHashMap::new,
                    Collectors.mapping(Route::toString, Collectors.toList())));
    List<String> routes = new ArrayList<>();
    routesByOwner.forEach((owner, own) -> routes.add(String.join(" ", own) + " (" + owner + ")"));
    routes.addAll(summary.httpRoutes());
    return "Tactus %s, server %d (%s)%n"
            .formatted(ApiVersion.CURRENT, conf.server().id(), conf.server().tag())
        + plugins(node.plugins())
        + section("routes", routes)
        + section("rooms", summary.kinds())
        + (conf.does(Conf.Role.GATE) ? listeners(summary.addresses()) : "")
        + (conf.cluster() == null
            ? ""
            : section(
                "cluster",
                summary.nodes().stream()
                    .map(one -> one.id() + " " + one.address() + " " + one.roles())
                    .toList()))
        + section("pages", summary.pages());
  }

  static String plugins(Plugins plugins) {
    return section(
        "plugins",
        Stream.concat(
                plugins.all().stream()
                    .map(
                        one ->
                            one.id()
                                + " "
                                + one.descriptor().getVersion()
                                + plugins
                                    .describeSwitch(one.id())
                                    .map(" (%s)"::formatted)
                                    .orElse("")),
                plugins.disabled().stream()
                    .map(id -> id + " (" + plugins.describeSwitch(id).orElse("disabled") + ")"))
            .toList());
  }

  static String listeners(List<String> addresses) {
    return section(
        "listeners",
        addresses.isEmpty() ? List.of("none, since no plugin brings a codec") : addresses);
  }

  static String section(String title, List<String> lines) {
    String indent = System.lineSeparator() + " ".repeat(13);
    return "  %-10s %s%n".formatted(title, lines.isEmpty() ? "none" : String.join(indent, lines));
  }
}
