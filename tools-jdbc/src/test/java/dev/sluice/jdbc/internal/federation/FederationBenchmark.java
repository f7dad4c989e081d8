package dev.sluice.jdbc.internal.federation;

import dev.sluice.jdbc.JdbcTools;
import dev.sluice.jdbc.internal.federation.Federation.Source;
import dev.sluice.jdbc.testing.TestDatabase;
import dev.sluice.jdbc.testing.TestEngines;
import dev.sluice.limit.Limit;
import dev.sluice.limit.Limits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;

/**
 * Times a join of customers in PostgreSQL with orders in MariaDB against merely reading both through JDBC. Its one
 * argument is the rows of each source, a million by default. It needs Linux to tell the memory.
 */
public final class FederationBenchmark {
    private static final String JOIN = """
            SELECT c.region, year(o.placed_at), count(*), count(DISTINCT c.name), sum(o.amount)
            FROM c JOIN o ON o.customer_id = c.id GROUP BY ALL ORDER BY ALL
            """;
    private static final int ROUNDS = 7;
    private static final int SMALL_ROUNDS = 301;

    private final TestDatabase crm;
    private final TestDatabase shop;
    private final Federation federation;

    private FederationBenchmark(int rows) {
        crm = TestEngines.POSTGRES.createDatabase("""
                CREATE TABLE customers AS
                    SELECT i AS id, 'region ' || i %% 20 AS region, 'Customer ' || i AS name FROM generate_series(1, %d) i;
                ALTER TABLE customers ADD PRIMARY KEY (id);
                ANALYZE customers;
                """.formatted(rows));
        shop = TestEngines.MARIADB.createDatabase(
                "CREATE TABLE orders (id INT PRIMARY KEY, customer_id INT, amount DECIMAL(10, 2), placed_at DATETIME)",
                "INSERT INTO orders SELECT seq, seq, seq % 100000 / 100, '2024-01-01' + INTERVAL seq MINUTE FROM seq_1_to_"
                        + rows);
        federation = Federation.of(
                JdbcTools.builder().connection("crm", crm.url()).connection("shop", shop.url()),
                Limits.defaults()
                        .with(Limit.MAX_SOURCE_ROWS, rows)
                        .with(Limit.MAX_SOURCE_BYTES, Math.max(1L << 28, rows * 128L))
                        .with(Limit.TIMEOUT_SECONDS, 600));
    }

    public static void main(String[] args) throws IOException {
        int rows = args.length > 0 ? Integer.parseInt(args[0]) : 1_000_000;
        FederationBenchmark benchmark = new FederationBenchmark(rows);
        benchmark.large(rows);
        benchmark.small();
        benchmark.federation.close();
    }

    private void large(int rows) throws IOException {
        double[] whole = medians(ROUNDS, () -> join(rows), () -> readInTurn(rows), () -> readSideBySide(rows));
        double tenth = medians(ROUNDS, () -> join(rows / 10))[0];
        System.out.printf("Two sources of %,d rows, joined and aggregated: %.0f ms%n", rows, whole[0]);
        System.out.printf("Both read through JDBC, in turn: %.0f ms (ratio %.2f)%n", whole[1], whole[0] / whole[1]);
        System.out.printf(
                "Both read through JDBC, side by side: %.0f ms (ratio %.2f)%n", whole[2], whole[0] / whole[2]);
        System.out.printf(
                "A tenth of the rows: %.0f ms (ten times the rows take %.1f times as long)%n", tenth, whole[0] / tenth);
        Files.readAllLines(Path.of("/proc/self/status")).stream()
                .filter(line -> line.startsWith("VmHWM"))
                .forEach(line -> System.out.printf(
                        "Peak resident memory: %d MiB%n", Long.parseLong(line.replaceAll("\\D", "")) >> 10));
    }

    private void small() {
        double[] times = medians(
                SMALL_ROUNDS,
                () -> join(10),
                () -> federation.caller().call("run_select", "connection", "crm", "sql", customers(10)),
                () -> federation.caller().call("run_select", "connection", "shop", "sql", orders(10)));
        double slower = Math.max(times[1], times[2]);
        System.out.printf(
                "Two sources of 10 rows: %.1f ms, %.1f ms more than the slower source alone%n",
                times[0], times[0] - slower);
    }

    private void join(int rows) {
        long joined = federation
                .call(JOIN, new Source("c", "crm", customers(rows)), new Source("o", "shop", orders(rows)))
                .path("rows")
                .valueStream()
                .mapToLong(row -> row.path(2).asLong())
                .sum();
        if (joined != rows) {
            throw new AssertionError("Joined " + joined + " of " + rows + " rows");
        }
    }

    private void readInTurn(int rows) {
        read(crm, customers(rows));
        read(shop, orders(rows));
    }

    private void readSideBySide(int rows) {
        CompletableFuture<Void> customers = CompletableFuture.runAsync(() -> read(crm, customers(rows)));
        read(shop, orders(rows));
        customers.join();
    }

    private static String customers(int rows) {
        return "SELECT id, region, name FROM customers WHERE id <= " + rows;
    }

    private static String orders(int rows) {
        return "SELECT id, customer_id, amount, placed_at FROM orders WHERE id <= " + rows;
    }

    private static void read(TestDatabase database, String sql) {
        try (Connection connection = database.connect();
                Statement statement = connection.createStatement()) {
            connection.setAutoCommit(false);
            statement.setFetchSize(10_000);
            ResultSet rows = statement.executeQuery(sql);
            int columns = rows.getMetaData().getColumnCount();
            while (rows.next()) {
                for (int i = 1; i <= columns; i++) {
                    rows.getObject(i);
                }
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Runs the jobs in turn, round after round, and returns the median milliseconds of each after two to warm up. */
    private static double[] medians(int rounds, Runnable... jobs) {
        double[][] millis = new double[jobs.length][rounds];
        for (int round = -2; round < rounds; round++) {
            for (int job = 0; job < jobs.length; job++) {
                long began = System.nanoTime();
                jobs[job].run();
                millis[job][Math.max(0, round)] = (System.nanoTime() - began) / 1e6;
            }
        }
        return Arrays.stream(millis)
                .mapToDouble(times -> Arrays.stream(times).sorted().toArray()[rounds / 2])
                .toArray();
    }
}
