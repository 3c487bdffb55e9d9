package dev.tactus.core.net;

import dev.tactus.core.config.Limits;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.TooLongFrameException;
import io.netty.handler.codec.http.websocketx.CloseWebSocketFrame;
import io.netty.handler.codec.http.websocketx.CorruptedWebSocketFrameException;
import io.netty.handler.codec.http.websocketx.PingWebSocketFrame;
import io.netty.handler.codec.http.websocketx.PongWebSocketFrame;
import io.netty.handler.codec.http.websocketx.Utf8FrameValidator;
import io.netty.handler.codec.http.websocketx.WebSocketCloseStatus;
import io.netty.handler.codec.http.websocketx.WebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketFrameAggregator;
import java.io.DataOutput;
import java.io.IOException;

/** A link over a WebSocket, with one envelope per message. */
final class WebSocketLink extends ChannelLink {
  private static final int WHOLE_TEXT = 0x81;
  private static final int WHOLE_BINARY = 0x82;
  private static final int LENGTH_IN_2_BYTES = 126;
  private static final int LENGTH_IN_8_BYTES = 127;

  /** The highest valid close status. Netty doesn't reject higher ones. */
  private static final int HIGHEST_STATUS = 4999;

  private final boolean isText;
  private final Ingress ingress;
  private boolean owesPong;

  WebSocketLink(ConnectionGuard guard, boolean isText, Ingress ingress, Limits limits) {
    super(guard, limits);
    this.isText = isText;
    this.ingress = ingress;
    channel
        .pipeline()
        .addLast(
            new Utf8FrameValidator(false), new WebSocketFrameAggregator(limits.maxFrameBytes()));
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    WebSocketFrame frame = (WebSocketFrame) message;
    try {
      if (frame instanceof CloseWebSocketFrame close) {
        reportEndOfInput();
        closeWith(
            close.statusCode() <= HIGHEST_STATUS
                ? close.retain()
                : new CloseWebSocketFrame(WebSocketCloseStatus.PROTOCOL_ERROR));
      } else if (frame instanceof PingWebSocketFrame) {
        if (!dropIfNotReading()) {
          channel.write(new PongWebSocketFrame(frame.content().copy()));
          owesPong = true;
        }
      } else if (!(frame instanceof PongWebSocketFrame)) {
        receive(ByteBufUtil.getBytes(frame.content()));
      }
    } finally {
      frame.release();
    }
  }

  @Override
  public void channelReadComplete(ChannelHandlerContext context) {
    if (owesPong) {
      owesPong = false;
      channel.flush();
    }
  }

  /** Writes the header by hand (RFC 6455, 5.2), so that a batch of messages is one buffer. */
  @Override
  protected void write(byte[] frame, DataOutput output) throws IOException {
    output.writeByte(isText && !Link.isBinary(frame) ? WHOLE_TEXT : WHOLE_BINARY);
    if (frame.length < LENGTH_IN_2_BYTES) {
      output.writeByte(frame.length);
    } else if (frame.length <= 0xFFFF) {
      output.writeByte(LENGTH_IN_2_BYTES);
      output.writeShort(frame.length);
    } else {
      output.writeByte(LENGTH_IN_8_BYTES);
      output.writeLong(frame.length);
    }
    output.write(frame);
  }

  @Override
  protected Object closeMessage() {
    return new CloseWebSocketFrame(
        ingress.isStopping()
            ? WebSocketCloseStatus.ENDPOINT_UNAVAILABLE
            : WebSocketCloseStatus.NORMAL_CLOSURE);
  }

  @Override
  protected Object closeMessage(ConnectionGuard.CutOff cause) {
    return new CloseWebSocketFrame(
        cause == ConnectionGuard.CutOff.OUT_OF_MEMORY
            ? WebSocketCloseStatus.TRY_AGAIN_LATER
            : WebSocketCloseStatus.POLICY_VIOLATION);
  }

  @Override
  public int maxFrameBytes() {
    return Integer.MAX_VALUE;
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
    Network.logFault(channel, failure);
    WebSocketCloseStatus status = WebSocketCloseStatus.PROTOCOL_ERROR;
    if (failure instanceof CorruptedWebSocketFrameException corrupted) {
      status = corrupted.closeStatus();
    } else if (failure instanceof TooLongFrameException) {
      status = WebSocketCloseStatus.MESSAGE_TOO_BIG;
    }
    closeWith(new CloseWebSocketFrame(status));
  }
}
