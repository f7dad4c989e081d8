package dev.sluice.jdbc.internal.federation;

import dev.sluice.jdbc.internal.value.ValueKind;
import dev.sluice.result.JsonText;
import java.math.BigInteger;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Optional;
import org.duckdb.DuckDBAppender;

/** Carries one column's values into DuckDB, and then says what type they have. Unless told otherwise, they are text. */
class Carrier {
    static Carrier of(ValueKind kind, ResultSetMetaData metadata, int index) throws SQLException {
        return switch (kind) {
            case BOOLEAN -> new Booleans();
            case INTEGER -> fitsLong(metadata, index) ? new Longs() : new NumberCarrier(false);
            case DECIMAL -> new NumberCarrier(true);
            case FLOAT -> new Floats();
            case DATE, TIME, TIMESTAMP, INSTANT -> new TimeCarrier(kind);
            case BINARY -> new Bytes();
            case JSON -> new Documents();
            case NESTED -> new NestedCarrier();
            case TEXT -> new Carrier();
            case ANY -> new LooseCarrier(metadata.getColumnType(index));
        };
    }

    private static boolean fitsLong(ResultSetMetaData metadata, int index) throws SQLException {
        return switch (metadata.getColumnType(index)) {
            case Types.TINYINT, Types.SMALLINT, Types.INTEGER -> true;
            case Types.BIGINT -> metadata.isSigned(index) || metadata.getPrecision(index) < 19;
            default -> false;
        };
    }

    String stagedType() {
        return "VARCHAR";
    }

    /** Appends a value, and returns about how many bytes it has. */
    int append(DuckDBAppender appender, Object value) throws SQLException {
        String text = text(value);
        appender.append(text);
        int bytes = text.length();
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            bytes += c < 0x80 ? 0 : c < 0x800 || Character.isSurrogate(c) ? 1 : 2;
        }
        return bytes;
    }

    /** Returns the text to stage for a value, and learns from it. */
    String text(Object value) {
        return value.toString();
    }

    /** Returns SQL that gives the staged column its type, unless its values have to stay text. */
    Optional<String> typed(String column) {
        return Optional.of(column);
    }

    static String cast(String value, String type) {
        return "CAST(" + value + " AS " + type + ")";
    }

    private static final class Booleans extends Carrier {
        @Override
        String stagedType() {
            return "BOOLEAN";
        }

        @Override
        int append(DuckDBAppender appender, Object value) throws SQLException {
            appender.append((Boolean) value);
            return 1;
        }
    }

    private static final class Longs extends Carrier {
        @Override
        String stagedType() {
            return "BIGINT";
        }

        @Override
        int append(DuckDBAppender appender, Object value) throws SQLException {
            appender.append(value instanceof BigInteger big ? big.longValueExact() : ((Number) value).longValue());
            return Long.BYTES;
        }
    }

    private static final class Floats extends Carrier {
        private boolean single;

        @Override
        String stagedType() {
            return "DOUBLE";
        }

        @Override
        int append(DuckDBAppender appender, Object value) throws SQLException {
            single = value instanceof Float;
            appender.append(((Number) value).doubleValue());
            return Double.BYTES;
        }

        @Override
        Optional<String> typed(String column) {
            return Optional.of(single ? cast(column, "FLOAT") : column);
        }
    }

    private static final class Bytes extends Carrier {
        @Override
        String stagedType() {
            return "BLOB";
        }

        @Override
        int append(DuckDBAppender appender, Object value) throws SQLException {
            appender.append((byte[]) value);
            return ((byte[]) value).length;
        }
    }

    private static final class Documents extends Carrier {
        @Override
        String text(Object value) {
            return value instanceof JsonText json ? json.text() : value.toString();
        }

        @Override
        Optional<String> typed(String column) {
            return Optional.of(cast(column, "JSON"));
        }
    }
}
