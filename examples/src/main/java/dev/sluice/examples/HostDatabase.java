package dev.sluice.examples;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import javax.sql.DataSource;
import org.sqlite.SQLiteDataSource;

/** Stands for the database that a host application already has. */
final class HostDatabase {
    private HostDatabase() {}

    static DataSource create() throws IOException, SQLException {
        Path file = Files.createTempFile("shop", ".db");
        file.toFile().deleteOnExit();
        SQLiteDataSource dataSource = new SQLiteDataSource();
        dataSource.setUrl("jdbc:sqlite:" + file);
        try (Connection connection = dataSource.getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute("CREATE TABLE orders (id INTEGER PRIMARY KEY, tenant_id INT, item TEXT, card TEXT)");
            statement.execute("INSERT INTO orders VALUES (1, 1, 'tea', '0000111122223333'), (2, 2, 'mug', NULL)");
        }
        return dataSource;
    }
}
