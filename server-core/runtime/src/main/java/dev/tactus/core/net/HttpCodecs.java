package dev.tactus.core.net;

import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpHeadersFactory;
import io.netty.handler.codec.http.HttpMessage;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpServerCodec;

/**
 * Netty's handlers for one HTTP request, set so that the memory of a request stays near its length.
 * Thousands of tiny headers or chunks would otherwise each become several objects.
 */
final class HttpCodecs {
  private static final int MAX_HEADERS = 200;
  private static final int MAX_BODY_PIECES = 64;

  private HttpCodecs() {}

  static ChannelHandler codec() {
    HttpHeadersFactory bounded = new BoundedHeaders();
    return new HttpServerCodec(
        new HttpDecoderConfig().setHeadersFactory(bounded).setTrailersFactory(bounded));
  }

  static ChannelHandler aggregator(int maxBodyBytes, Runnable onTooLong) {
    HttpObjectAggregator aggregator =
        new HttpObjectAggregator(maxBodyBytes, /* closeOnExpectationFailed= */ true) {
          @Override
          protected void handleOversizedMessage(ChannelHandlerContext context, HttpMessage head) {
            onTooLong.run();
          }
        };
    aggregator.setMaxCumulationBufferComponents(MAX_BODY_PIECES);
    return aggregator;
  }

  private static final class BoundedHeaders implements HttpHeadersFactory {
    @Override
    public HttpHeaders newHeaders() {
      return new DefaultHttpHeaders() {
        @Override
        public HttpHeaders add(CharSequence name, Object value) {
          if (size() >= MAX_HEADERS) {
            throw new IllegalArgumentException("over " + MAX_HEADERS + " headers");
          }
          return super.add(name, value);
        }
      };
    }

    @Override
    public HttpHeaders newEmptyHeaders() {
      return newHeaders();
    }
  }
}
