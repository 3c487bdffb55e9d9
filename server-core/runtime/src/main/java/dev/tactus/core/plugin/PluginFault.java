package dev.tactus.core.plugin;

/** Why one plugin can't run, in an operator's words. The rest of the node goes on. */
public final class PluginFault extends RuntimeException {
  private static final long serialVersionUID = 1;

  public PluginFault(String cause) {
    super(cause, null, false, false);
  }
}
