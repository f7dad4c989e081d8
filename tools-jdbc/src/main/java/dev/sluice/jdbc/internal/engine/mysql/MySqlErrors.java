package dev.sluice.jdbc.internal.engine.mysql;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.jdbc.engine.EngineError;
import dev.sluice.jdbc.internal.connection.FetchBound;
import dev.sluice.result.ErrorCode;
import java.sql.SQLException;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the errors of MySQL and MariaDB by their number. */
final class MySqlErrors {
    static final int UNKNOWN_DATABASE = 1049;
    static final int LOCK_WAIT_TIMEOUT = 1205;

    private static final Set<Integer> DENIED = Set.of(1044, 1142, 1143, 1227, 1370);
    private static final Set<Integer> OUT_OF_TIME = Set.of(LOCK_WAIT_TIMEOUT, 1317, 1969, 3024);
    private static final Set<Integer> SESSION_ENDED = Set.of(1053, 1927, 4031);
    private static final int NO_SUCH_TABLE = 1146;
    private static final int AMBIGUOUS_COLUMN = 1052;
    private static final int READ_ONLY_TRANSACTION = 1792;
    private static final int NO_FULL_TEXT = 1214;

    private static final String SEARCH_HINT =
            "MATCH needs a stored table, and no subquery. Under a row filter it works only in WHERE, for plain words, and"
                    + " not beside a cast to DECIMAL or a recursion. LIKE works anywhere.";

    private static final Pattern CONNECTION_ID = Pattern.compile("^\\(conn=\\d+\\) ");
    private static final Pattern QUOTED = Pattern.compile("'(.*)' ", Pattern.DOTALL);

    private MySqlErrors() {}

    static EngineError explain(SQLException failure) {
        for (Throwable link : failure) {
            if (link.getClass().getSimpleName().equals("MaxAllowedPacketException")) {
                return new EngineError(ErrorCode.TOO_LARGE, FetchBound.EXCEEDED, null, null, null, null);
            }
        }
        String message =
                CONNECTION_ID.matcher(String.valueOf(failure.getMessage())).replaceFirst("");
        Matcher table = QUOTED.matcher(message);
        if (failure.getErrorCode() == NO_SUCH_TABLE && table.find()) {
            return new EngineError(ErrorCode.NOT_FOUND, message, null, failure.getSQLState(), null, table.group(1));
        }
        if (failure.getErrorCode() == NO_FULL_TEXT) {
            return new EngineError(ErrorCode.SQL_ERROR, message, SEARCH_HINT, failure.getSQLState(), null, null);
        }
        return EngineError.of(
                codeOf(failure.getErrorCode(), requireNonNullElse(failure.getSQLState(), "")), message, failure);
    }

    private static ErrorCode codeOf(int number, String state) {
        if (state.startsWith("08") || SESSION_ENDED.contains(number)) {
            return ErrorCode.UNAVAILABLE;
        } else if (DENIED.contains(number)) {
            return ErrorCode.FORBIDDEN;
        } else if (OUT_OF_TIME.contains(number)) {
            return ErrorCode.TIMEOUT;
        } else if (state.startsWith("23") && number != AMBIGUOUS_COLUMN) {
            return ErrorCode.CONSTRAINT_VIOLATION;
        }
        return switch (number) {
            case UNKNOWN_DATABASE, NO_SUCH_TABLE -> ErrorCode.NOT_FOUND;
            case READ_ONLY_TRANSACTION -> ErrorCode.NOT_READ_ONLY;
            default -> ErrorCode.SQL_ERROR;
        };
    }
}
