package dev.sluice.jdbc.internal.engine.sqlite;

import dev.sluice.jdbc.internal.source.FetchBound;
import dev.sluice.jdbc.internal.value.ColumnType;
import dev.sluice.jdbc.internal.value.ColumnTypes;
import dev.sluice.jdbc.internal.value.ValueKind;
import dev.sluice.result.ErrorCode;
import dev.sluice.result.ToolException;
import java.sql.ResultSet;
import java.sql.SQLException;

/** A column's declared type promises nothing, so each value comes back as it is stored. */
final class SqliteTypes implements ColumnTypes {
    @Override
    public ColumnType of(ResultSet results, int index) throws SQLException {
        return new ColumnType(results.getMetaData().getColumnTypeName(index), ValueKind.ANY, ResultSet::getObject);
    }

    /** SQLite bounds each value, but not how many of them a row has. */
    @Override
    public void checkRowSize(long size) {
        if (size > FetchBound.BYTES) {
            throw new ToolException(ErrorCode.TOO_LARGE, FetchBound.EXCEEDED);
        }
    }
}
