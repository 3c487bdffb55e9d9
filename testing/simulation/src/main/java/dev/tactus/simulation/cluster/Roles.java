package dev.tactus.simulation.cluster;

import dev.tactus.core.config.Conf;
import java.util.List;

/**
 * The sets of roles that simulated nodes have. None has {@code record}, which needs a real disk.
 */
public final class Roles {
  public static final List<Conf.Role> ALL =
      List.of(Conf.Role.GATE, Conf.Role.LOGIN, Conf.Role.MGR, Conf.Role.GAME);
  public static final List<Conf.Role> FRONT =
      List.of(Conf.Role.GATE, Conf.Role.LOGIN, Conf.Role.MGR);
  public static final List<Conf.Role> GATE = List.of(Conf.Role.GATE, Conf.Role.LOGIN);
  public static final List<Conf.Role> MGR = List.of(Conf.Role.MGR);
  public static final List<Conf.Role> GAME = List.of(Conf.Role.GAME);

  private Roles() {}
}
