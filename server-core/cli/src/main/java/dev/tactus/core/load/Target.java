package dev.tactus.core.load;

import dev.tactus.client.Options;
import java.net.URI;

/** The listener that bots connect to. {@code packFlag} is for foreign frames. */
public record Target(URI address, Options options, int packFlag) {}
