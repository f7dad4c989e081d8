package dev.sluice.jdbc.internal.session;

import dev.sluice.jdbc.internal.value.ColumnType;
import dev.sluice.jdbc.internal.value.ColumnTypes;
import dev.sluice.result.Column;
import dev.sluice.result.RowWriter;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A result that is read as it arrives. Whatever is left unread is stopped in the engine. */
public final class Rows {
    private static final int ROWS_BETWEEN_CHECKS = 1_024;

    private final ResultSet results;
    private final ColumnTypes engineTypes;
    private final Runnable checkRunning;
    private final List<Column> columns = new ArrayList<>();
    private final List<ColumnType> types = new ArrayList<>();
    private final List<@Nullable Object> row = new ArrayList<>();
    private long count;
    private long totalSize;
    private boolean exhausted;

    public Rows(ResultSet results, ColumnTypes engineTypes, Runnable checkRunning) throws SQLException {
        this.checkRunning = checkRunning;
        this.results = results;
        this.engineTypes = engineTypes;
        ResultSetMetaData metadata = results.getMetaData();
        for (int index = 1; index <= metadata.getColumnCount(); index++) {
            ColumnType type = engineTypes.of(results, index);
            types.add(type);
            columns.add(new Column(metadata.getColumnLabel(index), type.name()));
            row.add(null);
        }
    }

    public List<Column> columns() {
        return columns;
    }

    public List<ColumnType> types() {
        return types;
    }

    /** Returns the driver's description, for precision and scale. */
    public ResultSetMetaData metadata() throws SQLException {
        return results.getMetaData();
    }

    /** Moves to the next row, if there is one. */
    public boolean next() throws SQLException {
        exhausted = exhausted || !results.next();
        if (exhausted) {
            return false;
        }
        long size = 0;
        for (int i = 0; i < types.size(); i++) {
            Object value = types.get(i).reader().read(results, i + 1);
            size += value instanceof String text ? text.length() : value instanceof byte[] bytes ? bytes.length : 0;
            engineTypes.checkRowSize(size);
            row.set(i, value);
        }
        totalSize += size;
        if (++count % ROWS_BETWEEN_CHECKS == 0) {
            checkRunning.run();
        }
        return true;
    }

    /** Adds rows to a result for as long as it wants them, and returns it. */
    public RowWriter writeTo(RowWriter writer) throws SQLException {
        boolean wanted = true;
        while (wanted && next()) {
            wanted = writer.add(row);
        }
        return writer;
    }

    /** Passes over the rows that are left, and returns how many there were in all. */
    public long skipAll() throws SQLException {
        while (!exhausted && results.next()) {
            count++;
        }
        exhausted = true;
        return count;
    }

    /** Returns the current row's values, in a list that {@link #next} reuses. */
    public List<@Nullable Object> row() {
        return row;
    }

    /** Returns how many rows have been read. */
    public long count() {
        return count;
    }

    /** Returns the length of all text and binary values that have been read. */
    public long totalSize() {
        return totalSize;
    }

    public boolean isExhausted() {
        return exhausted;
    }
}
