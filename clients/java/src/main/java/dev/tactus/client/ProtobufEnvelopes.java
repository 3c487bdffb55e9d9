package dev.tactus.client;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.WireFormat;
import java.io.ByteArrayOutputStream;
import java.io.IOException;

/**
 * The envelope of {@code tactus/envelope.proto}. It is read by its field numbers, so that the
 * client needs no class of the codec plugin's.
 */
final class ProtobufEnvelopes {
  private static final int TYPE = 1;
  private static final int ACTION = 2;
  private static final int INDEX = 3;
  private static final int CODE = 4;
  private static final int REASON = 5;
  private static final int MSG = 6;
  private static final int ROOM = 7;
  private static final int SEQ = 8;
  private static final int KEY = 9;
  private static final int PROTO = 10;
  private static final int JSON = 11;

  private ProtobufEnvelopes() {}

  static byte[] write(Outgoing message, int index) {
    ByteArrayOutputStream frame = new ByteArrayOutputStream(128);
    CodedOutputStream fields = CodedOutputStream.newInstance(frame, 128);
    try {
      fields.writeInt32(TYPE, message.type());
      fields.writeInt32(ACTION, message.action());
      if (index != 0) {
        fields.writeInt32(INDEX, index);
      }
      if (message.room() != null) {
        fields.writeString(ROOM, message.room());
      }
      if (message.key() != null) {
        fields.writeString(KEY, message.key());
      }
      byte[] protobuf = message.data().asProtobuf();
      if (protobuf != null) {
        fields.writeByteArray(PROTO, protobuf);
      } else if (!message.data().isAbsent()) {
        fields.writeByteArray(JSON, message.data().asJson());
      }
      fields.flush();
    } catch (IOException impossible) {
      throw new AssertionError(impossible);
    }
    return frame.toByteArray();
  }

  static Incoming read(byte[] frame) throws IOException {
    int type = -1;
    int action = 0;
    int index = 0;
    int code = 0;
    String reason = "";
    String message = "";
    String room = "";
    long seq = 0;
    Data data = Data.NONE;
    CodedInputStream fields = CodedInputStream.newInstance(frame);
    for (int tag = fields.readTag(); tag != 0; tag = fields.readTag()) {
      switch (WireFormat.getTagFieldNumber(tag)) {
        case TYPE -> type = fields.readInt32();
        case ACTION -> action = fields.readInt32();
        case INDEX -> index = fields.readInt32();
        case CODE -> code = fields.readInt32();
        case REASON -> reason = fields.readString();
        case MSG -> message = fields.readString();
        case ROOM -> room = fields.readString();
        case SEQ -> seq = fields.readInt64();
        case PROTO -> data = Data.protobuf(fields.readByteArray());
        case JSON -> data = Data.json(fields.readByteArray());
        default -> fields.skipField(tag);
      }
    }
    if (type < 0) {
      throw new IOException("it has no type");
    }
    return new Incoming(type, action, index, code, reason, message, room, seq, data);
  }
}
