package dev.tactus.core.author;

/** A mistake in the project. The message is what the compiler or Maven has said of it. */
final class BuildFailure extends Exception {
  private static final long serialVersionUID = 1;

  BuildFailure(String report) {
    super(report.strip());
  }
}
