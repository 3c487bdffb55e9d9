package dev.tactus.core.badnetwork;

import dev.tactus.api.service.HttpRequest;
import dev.tactus.api.service.HttpResponse;
import dev.tactus.core.net.Ingress;
import dev.tactus.core.net.Link;
import dev.tactus.core.net.WebResponse;
import dev.tactus.spi.wire.Codec;
import java.util.Optional;
import java.util.concurrent.CompletionStage;

/** Puts a bad network before each connection. Pages and other HTTP requests aren't slowed. */
public record DelayedIngress(Ingress ingress, BadNetwork network) implements Ingress {
  @Override
  public Link.Handler accept(Link link, Codec codec, String listener, String address) {
    return network.connect(link, delayed -> ingress.accept(delayed, codec, listener, address));
  }

  @Override
  public boolean isAdmitting() {
    return ingress.isAdmitting();
  }

  @Override
  public boolean isStopping() {
    return ingress.isStopping();
  }

  @Override
  public Optional<WebResponse> page(HttpRequest request) {
    return ingress.page(request);
  }

  @Override
  public CompletionStage<HttpResponse> serve(HttpRequest request) {
    return ingress.serve(request);
  }
}
