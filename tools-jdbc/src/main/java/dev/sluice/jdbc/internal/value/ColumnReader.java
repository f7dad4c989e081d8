package dev.sluice.jdbc.internal.value;

import dev.sluice.result.RowWriter;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Reads one column of the current row, as a value that a {@link RowWriter} takes. */
@FunctionalInterface
public interface ColumnReader {
    @Nullable
    Object read(ResultSet row, int index) throws SQLException;
}
