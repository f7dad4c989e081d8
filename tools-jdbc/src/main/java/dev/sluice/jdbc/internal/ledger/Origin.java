package dev.sluice.jdbc.internal.ledger;

/**
 * The database that a change is for. Staging and production may share a state store and a connection's name.
 *
 * @param address the host and database, or the path
 */
public record Origin(String connection, String engine, String address) {}
