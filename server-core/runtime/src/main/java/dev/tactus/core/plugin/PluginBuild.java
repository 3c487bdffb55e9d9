package dev.tactus.core.plugin;

/**
 * One plugin's code and settings, as a record names them.
 *
 * @param hash of its jar
 * @param settings JSON with null for each secret; empty if it has read none
 */
public record PluginBuild(String id, String hash, String settings) {}
