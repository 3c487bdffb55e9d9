package dev.tactus.core.cli;

import com.google.protobuf.ByteString;
import dev.tactus.core.replay.MatchRecord;
import dev.tactus.spi.record.DamagedRecordException;
import dev.tactus.spi.record.Frame;
import dev.tactus.spi.record.Frames;
import dev.tactus.spi.record.RecordFile;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "show", description = "Lists the frames of a record, whoever wrote it.")
final class ShowCommand implements Callable<Integer> {
  private static final String ROW = "%12s %8s %10s %9s  %s%n";
  private static final int SUMMARY_WIDTH = 160;

  /** A multiple of three, so that the pieces' base64 can be concatenated. */
  private static final int PIECE_BYTES = 3 << 14;

  @Parameters(paramLabel = "FILE", description = "The record.")
  private Path file = Path.of("");

  @Option(names = "--json", description = "Prints a line of JSON a frame, with its data in base64.")
  private boolean json;

  private final Terminal terminal;

  ShowCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException {
    try (Frames frames = new RecordFile(RecordPaths.file(file))) {
      return LongOutput.print(out -> show(frames, out));
    }
  }

  private int show(Frames frames, Writer out) throws IOException {
    Progress progress = Progress.through(List.of(file), "Showing", terminal.err());
    if (!json) {
      out.write(ROW.formatted("OFFSET", "TIME", "CMD", "LEN", "DATA"));
    }
    try {
      Frame frame = frames.next();
      boolean isOwn = frame != null && MatchRecord.openingOf(frame).isPresent();
      for (; frame != null; frame = frames.next()) {
        long offset = frames.position() - frame.size();
        if (json) {
          writeJson(frame, offset, out);
        } else {
          out.write(row(frame, offset, isOwn));
        }
        progress.reached(frames.position());
      }
      return 0;
    } catch (DamagedRecordException damage) {
      out.flush();
      terminal.err().println(Printable.of("tactus: " + file + ": " + damage.getMessage()));
      return Main.FAULT;
    }
  }

  private static String row(Frame frame, long offset, boolean isOwn) {
    return ROW.formatted(
        offset,
        Printable.time(Integer.toUnsignedLong(frame.seconds())),
        Integer.toUnsignedLong(frame.cmd()),
        frame.data().size(),
        Printable.of(
            isOwn ? FrameSummary.ofOwn(frame) : FrameSummary.of(frame.data()), SUMMARY_WIDTH));
  }

  private static void writeJson(Frame frame, long offset, Writer out) throws IOException {
    ByteString data = frame.data();
    out.write(
        "{\"offset\":%s,\"cmd\":%s,\"len\":%s,\"time_offset\":%s,\"data\":\""
            .formatted(
                offset,
                Integer.toUnsignedLong(frame.cmd()),
                data.size(),
                Integer.toUnsignedLong(frame.seconds())));
    for (int at = 0; at < data.size(); at += PIECE_BYTES) {
      ByteString piece = data.substring(at, Math.min(data.size(), at + PIECE_BYTES));
      out.write(Base64.getEncoder().encodeToString(piece.toByteArray()));
    }
    out.write("\"}\n");
  }
}
