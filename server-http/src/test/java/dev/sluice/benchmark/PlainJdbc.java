package dev.sluice.benchmark;

import dev.sluice.jdbc.testing.ServerEngine;
import dev.sluice.jdbc.testing.TestDatabase;
import dev.sluice.jdbc.testing.TestEngines;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** The floor: one open connection that reads each value as text, with no boundary and no JSON. */
public final class PlainJdbc implements AutoCloseable {
    private final Connection connection;

    PlainJdbc(Connection connection) {
        this.connection = connection;
    }

    /** Runs the query that follows the URL, prints a line, and stays until it is stopped. */
    public static void main(String[] arguments) throws SQLException, IOException {
        try (PlainJdbc jdbc = new PlainJdbc(DriverManager.getConnection(arguments[0]))) {
            System.out.println(jdbc.millis(arguments[1], 1));
            System.in.readAllBytes();
        }
    }

    /** Starts {@link #main} on a PostgreSQL database. */
    static Program launch(TestDatabase database, String sql) throws IOException {
        ServerEngine server = TestEngines.POSTGRES;
        String url = "jdbc:postgresql://%s/%s?user=%s&password=%s"
                .formatted(server.address(), database.name(), server.user(), server.password());
        return new Program(Program.java(PlainJdbc.class.getName(), url, sql));
    }

    /** Reads a query, which must give that many rows. */
    double millis(String sql, int expectedRows) throws SQLException {
        long began = System.nanoTime();
        int rows = 0;
        try (Statement statement = connection.createStatement();
                ResultSet results = statement.executeQuery(sql)) {
            int columns = results.getMetaData().getColumnCount();
            for (; results.next(); rows++) {
                for (int column = 1; column <= columns; column++) {
                    results.getString(column);
                }
            }
        }
        if (rows != expectedRows) {
            throw new IllegalStateException("Expected " + expectedRows + " rows, not " + rows);
        }
        return Timing.millisSince(began);
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
