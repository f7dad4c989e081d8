package dev.sluice.jdbc.internal.federation;

import static java.util.stream.Collectors.joining;

import dev.sluice.internal.text.Texts;
import dev.sluice.jdbc.internal.engine.duckdb.DuckDbSyntax;
import dev.sluice.jdbc.internal.engine.duckdb.Labels;
import dev.sluice.jdbc.internal.engine.duckdb.Sandbox;
import dev.sluice.jdbc.internal.session.Rows;
import dev.sluice.jdbc.internal.sql.Syntax;
import dev.sluice.result.Column;
import dev.sluice.result.ErrorCode;
import dev.sluice.result.ToolException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;

/**
 * Copies one source into the workspace. Many engines do not tell how many digits a column has, so the rows go into a
 * table of plain types, and a view under the source's name gives each column the type that its values turn out to need.
 */
final class SourceTable {
    static final String STAGING = "sluice_staging";

    private static final Syntax SQL = DuckDbSyntax.INSTANCE;
    private static final int BYTES_BETWEEN_CHECKS = 1 << 16;

    private final String name;
    private final List<Column> columns;
    private final Rows rows;
    private final List<Carrier> carriers = new ArrayList<>();

    SourceTable(String name, List<Column> columns, Rows rows) throws SQLException {
        if (columns.isEmpty()) {
            throw new ToolException(ErrorCode.INVALID_ARGUMENT, "It has no columns. Select at least one.");
        }
        this.name = name;
        this.columns = columns;
        this.rows = rows;
        for (int i = 0; i < columns.size(); i++) {
            carriers.add(Carrier.of(rows.types().get(i).kind(), rows.metadata(), i + 1));
        }
    }

    /**
     * Returns notes on whatever did not cross as it was.
     *
     * @throws SQLException only if the source fails, since its engine is asked what that means
     */
    List<String> copyTo(Workspace workspace, Allowance allowance) throws SQLException {
        try (Connection connection = Sandbox.beside(workspace.open())) {
            // Outside a transaction the appender commits every 2,048 rows, which takes most of its time.
            Sandbox.run(connection, staging() + "; BEGIN");
            try (DuckDBAppender appender =
                    connection.unwrap(DuckDBConnection.class).createAppender(STAGING, name)) {
                append(appender, allowance);
            }
            Sandbox.run(connection, "COMMIT");
            return createView(connection);
        } catch (SourceFailure wrapped) {
            throw wrapped.failure;
        } catch (SQLException failure) {
            if (Sandbox.isOutOfMemory(failure)) {
                throw Allowance.exceeded("The sources do not fit in memory.");
            }
            throw new IllegalStateException("A source could not be copied", failure);
        }
    }

    private String staging() {
        return IntStream.range(0, carriers.size())
                .mapToObj(i -> "c" + i + " " + carriers.get(i).stagedType())
                .collect(joining(", ", "CREATE OR REPLACE TABLE " + staged() + " (", ")"));
    }

    private String staged() {
        return STAGING + "." + SQL.quoteName(name);
    }

    private void append(DuckDBAppender appender, Allowance allowance) throws SQLException, SourceFailure {
        long bytes = 0;
        while (next()) {
            allowance.checkRows(rows.count());
            appender.beginRow();
            for (int i = 0; i < carriers.size(); i++) {
                Object value = rows.row().get(i);
                if (value == null) {
                    appender.appendNull();
                    bytes++;
                } else {
                    bytes += carriers.get(i).append(appender, value);
                }
            }
            appender.endRow();
            if (bytes > BYTES_BETWEEN_CHECKS) {
                allowance.takeBytes(bytes);
                bytes = 0;
            }
        }
        allowance.takeBytes(bytes);
        // Closing would flush too, but keep quiet about a failure.
        appender.flush();
    }

    private boolean next() throws SourceFailure {
        try {
            return rows.next();
        } catch (SQLException failure) {
            throw new SourceFailure(failure);
        }
    }

    private List<String> createView(Connection connection) throws SQLException {
        List<String> names = Labels.distinct(columns.stream().map(Column::name).toList());
        List<String> notes = new ArrayList<>();
        List<String> selected = new ArrayList<>();
        for (int i = 0; i < names.size(); i++) {
            String subject = "Column " + Texts.quote(names.get(i)) + " of source " + Texts.quote(name);
            if (!names.get(i).equals(columns.get(i).name())) {
                notes.add(subject + " is its column " + (i + 1) + ", whose label was empty or taken.");
            }
            Optional<String> typed = carriers.get(i).typed("s.c" + i);
            if (typed.isEmpty()) {
                notes.add(subject + " is text, since no one DuckDB type holds all its values. Cast it in the source.");
            }
            selected.add(typed.orElse("s.c" + i) + " AS " + SQL.quoteName(names.get(i)));
        }
        Sandbox.run(
                connection,
                "CREATE OR REPLACE VIEW " + SQL.quoteName(name) + " AS SELECT " + String.join(", ", selected) + " FROM "
                        + staged() + " AS s");
        return notes;
    }

    /** Tells a failure of the source from one of the workspace. */
    private static final class SourceFailure extends Exception {
        private static final long serialVersionUID = 1L;

        private final SQLException failure;

        SourceFailure(SQLException failure) {
            this.failure = failure;
        }
    }
}
