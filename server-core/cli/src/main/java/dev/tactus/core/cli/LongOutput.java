package dev.tactus.core.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;

/** Writes long output. A {@code PrintStream} would hide a closed pipe or a full disk. */
final class LongOutput {
  interface Job {
    /** Returns the exit status. */
    int writeTo(Writer out) throws IOException;
  }

  private LongOutput() {}

  /** Runs the job on the standard output, and ends it quietly if the reader closes the pipe. */
  static int print(Job job) throws IOException {
    Writer out =
        new BufferedWriter(new OutputStreamWriter(new FileOutputStream(FileDescriptor.out), UTF_8));
    try {
      int status = job.writeTo(out);
      out.flush();
      return status;
    } catch (IOException failure) {
      if ("Broken pipe".equals(failure.getMessage())) {
        return 0;
      }
      throw failure;
    }
  }
}
