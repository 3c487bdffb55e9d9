package dev.tactus.core.capture;

/** The weights of the entities in one part of a capture, by their positions in it. */
public final class Weights {
  /** Every entity weighs 1. */
  public static final Weights EQUAL = new Weights(new double[0], new Weights[0]);

  private final double[] ofMembers;
  private final Weights[] inMembers;

  Weights(double[] ofMembers, Weights[] inMembers) {
    this.ofMembers = ofMembers;
    this.inMembers = inMembers;
  }

  /** The weight of a member that is an entity. It is 0 or more, and may be infinite. */
  public double of(int member) {
    return member < ofMembers.length ? ofMembers[member] : 1;
  }

  /** The weights inside a member that is no entity. */
  public Weights in(int member) {
    return member < inMembers.length ? inMembers[member] : EQUAL;
  }
}
