package dev.tactus.lua;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.api.TactusException;
import dev.tactus.api.service.Service;
import dev.tactus.api.service.ServiceProvider;
import dev.tactus.api.service.ServiceType;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Values and failures, between scripts and other plugins. */
class JavaSideTest extends LuaFixture {
  /** The first is valid base64 too, which must make no difference. */
  private static final String BLOBS = "{ name = 'abcd', parts = { 'abcd', '\\0\\255', '', '金' } }";

  private static final String SAME =
      "return back.name == sent.name and table.concat(back.parts, '|') == table.concat(sent.parts, '|')";

  record Blobs(String name, List<byte[]> parts) {}

  private final List<String> seen = new ArrayList<>();

  private Blobs note(Blobs blobs) {
    blobs.parts().forEach(part -> seen.add(HexFormat.of().formatHex(part)));
    return blobs;
  }

  @Test
  void bytesCrossWholeToAServiceAndBack() {
    ServiceProvider vault =
        plugin ->
            List.of(
                ServiceType.atBoot(
                    "vault",
                    context -> {
                      context.register("vault");
                      context.on("raw", byte[].class, call -> call.reply(call.data()));
                      context.on(
                          "relay",
                          Blobs.class,
                          call ->
                              call.replyWith(
                                  context
                                      .service("script")
                                      .call("echo", note(call.data()), Blobs.class)
                                      .thenApply(this::note)));
                      return new Service() {};
                    }));
    builder.plugin("vault", vault);
    eval("tactus.register 'script'; tactus.on('echo', function(...) return ... end)");

    assertThat(
            eval(
                "local sent = "
                    + BLOBS
                    + "; local back = tactus.call('vault', 'relay', sent); "
                    + SAME))
        .isEqualTo("true");
    assertThat(seen)
        .containsExactly("61626364", "00ff", "", "e98791", "61626364", "00ff", "", "e98791");
    assertThat(eval("return tactus.call('vault', 'raw', 'abcd')")).isEqualTo("abcd");
  }

  @Test
  void bytesCrossWholeToABindingAndBack() {
    builder.plugin(
        "vault",
        new OneBinding(
            "vault",
            module ->
                module.async("echo", given -> completedFuture(note(given.get(1, Blobs.class))))));
    assertThat(
            eval("local sent = " + BLOBS + "; local back = require('vault').echo(sent); " + SAME))
        .isEqualTo("true");
    assertThat(seen).containsExactly("61626364", "00ff", "", "e98791");
  }

  @Test
  void aBindingsFailureIsTheScriptsError() {
    builder.plugin(
        "bank",
        new OneBinding(
            "bank",
            module -> {
              module.async(
                  "later", given -> failedFuture(new TactusException(409, "busy", "Wait.")));
              module.async("nothing", given -> completedFuture(null));
              module.function("divide", given -> 1 / given.get(1, Integer.class));
              module.function("name", given -> given.optional(1, String.class));
            }));
    eval("bank = require 'bank'");
    assertThat(eval("return select(2, pcall(bank.later)).reason")).isEqualTo("busy");
    assertThat(eval("return bank.nothing() == nil and bank.name() == nil and bank.name 'x'"))
        .isEqualTo("x");
    assertThat(attempt("bank.divide(0)").message()).contains("divide: / by zero");
    assertThat(attempt("bank.divide(1 << 40)").message()).contains("bad value #1");
    assertThat(attempt("bank.name {}").message()).contains("it must be a string");
  }
}
