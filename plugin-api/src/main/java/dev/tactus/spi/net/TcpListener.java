package dev.tactus.spi.net;

/** A bound port. Closing it leaves its streams open. Only Tactus implements it. */
public non-sealed interface TcpListener extends TcpSocket {}
