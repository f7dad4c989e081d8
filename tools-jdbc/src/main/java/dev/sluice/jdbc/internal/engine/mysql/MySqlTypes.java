package dev.sluice.jdbc.internal.engine.mysql;

import static java.time.format.DateTimeFormatter.ISO_LOCAL_DATE_TIME;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.jdbc.internal.value.ColumnReader;
import dev.sluice.jdbc.internal.value.ColumnType;
import dev.sluice.jdbc.internal.value.Readers;
import dev.sluice.jdbc.internal.value.ValueKind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The types of MySQL and MariaDB, read from the server's own text in a session whose zone is UTC. */
final class MySqlTypes {

    private static final ColumnReader INTEGER =
            Readers.fromText(text -> text.length() < 19 ? (Object) Long.valueOf(text) : new BigInteger(text));
    private static final ColumnReader DECIMAL = Readers.fromText(BigDecimal::new);
    private static final ColumnReader DATETIME = (row, index) -> moment(row, index, "");
    private static final ColumnReader TIMESTAMP = (row, index) -> moment(row, index, "Z");

    private static final ColumnReader BITS = (row, index) -> {
        byte[] bits = row.getBytes(index);
        return bits == null ? null : new BigInteger(1, bits);
    };

    private MySqlTypes() {}

    static ColumnType of(ResultSet results, int index) throws SQLException {
        String name = requireNonNullElse(results.getMetaData().getColumnTypeName(index), "UNKNOWN");
        return switch (name.toUpperCase(Locale.ROOT).replace(" UNSIGNED", "")) {
            // A host's driver may call a TINYINT(1) a BOOLEAN, but still gives its number as text.
            case "BOOLEAN", "TINYINT", "SMALLINT", "MEDIUMINT", "INT", "INTEGER", "BIGINT", "YEAR" ->
                new ColumnType(name, ValueKind.INTEGER, INTEGER);
            case "BIT" -> new ColumnType(name, ValueKind.INTEGER, BITS);
            case "DECIMAL" -> new ColumnType(name, ValueKind.DECIMAL, DECIMAL);
            case "FLOAT" -> new ColumnType(name, ValueKind.FLOAT, Readers.FLOAT);
            case "DOUBLE" -> new ColumnType(name, ValueKind.FLOAT, Readers.DOUBLE);
            case "DATE" -> new ColumnType(name, ValueKind.DATE, Readers.TEXT);
            case "TIME" -> new ColumnType(name, ValueKind.TIME, Readers.TEXT);
            case "DATETIME" -> new ColumnType(name, ValueKind.TIMESTAMP, DATETIME);
            case "TIMESTAMP" -> new ColumnType(name, ValueKind.INSTANT, TIMESTAMP);
            case "JSON" -> new ColumnType(name, ValueKind.JSON, Readers.JSON);
            default ->
                isBinary(results.getMetaData().getColumnType(index))
                        ? new ColumnType(name, ValueKind.BINARY, Readers.BYTES)
                        : new ColumnType(name, ValueKind.TEXT, Readers.TEXT);
        };
    }

    private static boolean isBinary(int type) {
        return type == Types.BINARY || type == Types.VARBINARY || type == Types.LONGVARBINARY || type == Types.BLOB;
    }

    /** The driver's text of a timestamp has been through the JVM's zone, unless it is no real moment, such as day 0. */
    private static @Nullable Object moment(ResultSet row, int index, String zone) throws SQLException {
        try {
            LocalDateTime moment = row.getObject(index, LocalDateTime.class);
            return moment == null ? row.getString(index) : iso(moment) + zone;
        } catch (SQLException | DateTimeException noRealMoment) {
            return row.getString(index);
        }
    }

    /** The formatter would take a third of the time in which a large result is read. */
    private static String iso(LocalDateTime moment) {
        if (moment.getNano() != 0) {
            return ISO_LOCAL_DATE_TIME.format(moment);
        }
        return moment.getSecond() == 0 ? moment + ":00" : moment.toString();
    }
}
