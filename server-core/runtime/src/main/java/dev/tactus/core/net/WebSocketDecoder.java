package dev.tactus.core.net;

import dev.tactus.core.timer.RateLimit;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.websocketx.ContinuationWebSocketFrame;
import io.netty.handler.codec.http.websocketx.PingWebSocketFrame;
import io.netty.handler.codec.http.websocketx.PongWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocket13FrameDecoder;
import io.netty.handler.codec.http.websocketx.WebSocketDecoderConfig;
import io.netty.handler.codec.http.websocketx.WebSocketFrame;
import java.util.List;

/**
 * Netty's frame decoder, which also reports the memory of an unfinished message, and limits the
 * frames that the limit on messages never sees: pings, pongs and tiny fragments.
 */
final class WebSocketDecoder extends WebSocket13FrameDecoder {
  static final int SMALL_FRAMES_PER_SECOND = 1000;

  private static final int TINY_FRAGMENT_BYTES = 64;

  /** About what the objects take that keep one fragment. */
  private static final int FRAGMENT_OVERHEAD = 256;

  private final ConnectionGuard guard;
  private final RateLimit smallFrames = new RateLimit(SMALL_FRAMES_PER_SECOND);
  private long fragmentBytes;

  WebSocketDecoder(WebSocketDecoderConfig config, ConnectionGuard guard) {
    super(config);
    this.guard = guard;
    guard.count(() -> internalBuffer().capacity() + fragmentBytes);
  }

  @Override
  protected void decode(ChannelHandlerContext context, ByteBuf bytes, List<Object> frames)
      throws Exception {
    super.decode(context, bytes, frames); // It gives at most one frame a call.
    if (frames.isEmpty()) {
      return;
    }
    WebSocketFrame frame = (WebSocketFrame) frames.get(0);
    int length = frame.content().readableBytes();
    if (!frame.isFinalFragment()) {
      fragmentBytes += length + FRAGMENT_OVERHEAD;
    } else if (frame instanceof ContinuationWebSocketFrame) {
      fragmentBytes = 0;
    }
    boolean isSmall =
        frame instanceof PingWebSocketFrame
            || frame instanceof PongWebSocketFrame
            || (!frame.isFinalFragment() && length < TINY_FRAGMENT_BYTES);
    if (isSmall && !smallFrames.tryTake(context.executor().ticker().nanoTime())) {
      guard.cutOff(
          ConnectionGuard.CutOff.OVER_BUDGET,
          "it sent over " + SMALL_FRAMES_PER_SECOND + " pings or tiny fragments a second");
    }
  }
}
