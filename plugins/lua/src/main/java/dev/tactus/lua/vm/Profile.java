package dev.tactus.lua.vm;

import com.google.protobuf.ByteString;
import java.time.Duration;

/**
 * What a VM may do, as {@code boot.lua} is told it.
 *
 * @param packed one table
 */
public record Profile(ByteString packed, Duration maxRunTime, boolean seesJava) {}
