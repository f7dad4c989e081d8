package dev.sluice.jdbc.internal.database;

import dev.sluice.jdbc.internal.policy.ReadyQuery;
import dev.sluice.jdbc.internal.session.Rows;
import dev.sluice.jdbc.internal.session.Session;
import dev.sluice.result.ErrorCode;
import dev.sluice.result.RowWriter;
import dev.sluice.result.ToolException;
import dev.sluice.result.ToolResult;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A query's rows as a call's result. A row that is too large to fetch ends the result, unless it is the first. */
final class Answer {
    private final Session session;
    private final ReadyQuery query;
    private final List<String> notes;
    private @Nullable RowWriter withRows;

    Answer(Session session, ReadyQuery query, List<String> notes) {
        this.session = session;
        this.query = query;
        this.notes = notes;
    }

    ToolResult read(long mostRows) throws SQLException {
        try {
            return session.selectLast(query.sql(), mostRows, this::write).finish();
        } catch (ToolException failure) {
            if (failure.code() != ErrorCode.TOO_LARGE || withRows == null) {
                throw failure;
            }
            withRows.stopAtOversizedRow();
            return withRows.finish();
        }
    }

    private RowWriter write(Rows rows) throws SQLException {
        RowWriter writer = session.call().rows(query.columns(rows.columns()), notes);
        while (rows.next() && writer.add(rows.row())) {
            withRows = writer;
        }
        return writer;
    }
}
