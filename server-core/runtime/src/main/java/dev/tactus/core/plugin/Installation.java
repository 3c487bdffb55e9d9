package dev.tactus.core.plugin;

import dev.tactus.core.config.Conf;
import io.micrometer.core.instrument.MeterRegistry;
import java.nio.file.Path;

/**
 * What plugins are loaded into.
 *
 * @param mayWrite false for a command that must leave {@code data_dir} alone
 */
public record Installation(Path home, Conf conf, MeterRegistry meters, boolean mayWrite) {}
