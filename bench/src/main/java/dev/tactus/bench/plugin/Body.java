package dev.tactus.bench.plugin;

import java.util.Random;

/** Something that moves in {@link Ships} or {@link Fog}. */
final class Body {
  int id;
  int kind;
  int life;
  double x;
  double y;
  double angle;

  static Body spawn(Random random, int id, int kind, int size) {
    Body body = new Body();
    body.id = id;
    body.kind = kind;
    body.x = random.nextInt(size);
    body.y = random.nextInt(size);
    body.angle = random.nextDouble() * 2 * Math.PI;
    return body;
  }

  void move(double distance) {
    x += distance * StrictMath.cos(angle);
    y += distance * StrictMath.sin(angle);
  }

  boolean isOutside(int size) {
    return x < 0 || y < 0 || x >= size || y >= size;
  }
}
