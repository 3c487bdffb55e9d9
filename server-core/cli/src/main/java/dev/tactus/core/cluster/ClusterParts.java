package dev.tactus.core.cluster;

import dev.tactus.spi.cluster.SharedJournal;
import java.util.concurrent.Executor;

/**
 * What the cluster's side of rooms and plugins is built from.
 *
 * @param disk for chores, which no game's blocking work may hold up
 */
public record ClusterParts(
    Mesh mesh,
    Capabilities capabilities,
    Placement placement,
    Liveness liveness,
    SharedJournal journal,
    Executor disk) {}
