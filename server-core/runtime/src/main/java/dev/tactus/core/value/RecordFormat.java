package dev.tactus.core.value;

/**
 * A version of the record, and with it the rules by which a match's steps run and are digested. A
 * match keeps the format that it began in, and every released format is replayed for ever.
 */
public enum RecordFormat {
  /** That of 0.1.0, whose games run on their classes as they were compiled. */
  V1(1),
  V2(2);

  public static final RecordFormat CURRENT = V2;

  private final int version;

  RecordFormat(int version) {
    this.version = version;
  }

  /** The format with this {@link #version}, which must be one that this Tactus reads. */
  public static RecordFormat of(int version) {
    return values()[version - 1];
  }

  /** The number in a record's opening. */
  public int version() {
    return version;
  }
}
