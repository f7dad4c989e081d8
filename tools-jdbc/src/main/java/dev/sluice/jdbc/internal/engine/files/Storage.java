package dev.sluice.jdbc.internal.engine.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.sluice.internal.text.Json;
import dev.sluice.result.JsonText;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import org.duckdb.DuckDBAppender;
import org.jspecify.annotations.Nullable;

/**
 * How one column is stored.
 *
 * @param spelling how its cells are read, or null if they are kept as they are
 * @param note what a reader of the column should know, or nothing
 */
record Storage(String type, @Nullable Spelling spelling, int scale, String note) {
    static final String CHANGED = "it changed while it was read. Try again.";

    static Storage text(String note) {
        return new Storage("VARCHAR", null, 0, note);
    }

    static Storage json(String note) {
        return new Storage("JSON", null, 0, note);
    }

    /** Returns the value of a JSON number or boolean. */
    static Object literal(String json) {
        if (json.equals("true") || json.equals("false")) {
            return Boolean.valueOf(json);
        }
        return Character.isDigit(json.charAt(json.length() - 1)) ? new BigDecimal(json) : Double.valueOf(json);
    }

    void append(DuckDBAppender appender, @Nullable Object cell) throws SQLException, Unreadable {
        if (cell == null || (spelling != null && cell instanceof String word && Spelling.isMissing(word))) {
            appender.appendNull();
        } else if (spelling == null) {
            appender.append(
                    cell instanceof JsonText json
                            ? json.text()
                            : type.equals("JSON") ? new String(Json.bytes(cell), UTF_8) : (String) cell);
        } else {
            try {
                appendValue(
                        appender,
                        cell instanceof JsonText json
                                ? literal(json.text())
                                : requireNonNull(spelling.read((String) cell)));
            } catch (ClassCastException | ArithmeticException unlikeTheFirstReading) {
                throw new Unreadable(CHANGED);
            }
        }
    }

    private void appendValue(DuckDBAppender appender, Object value) throws SQLException {
        switch (type) {
            case "BOOLEAN" -> appender.append((Boolean) value);
            case "BIGINT" -> appender.append(((BigDecimal) value).longValueExact());
            case "HUGEINT" -> appender.append(((BigDecimal) value).toBigIntegerExact());
            case "DOUBLE" -> appender.append(((Number) value).doubleValue());
            case "DATE" -> appender.append((LocalDate) value);
            case "TIME" -> appender.append((LocalTime) value);
            case "TIMESTAMP" ->
                appender.append(value instanceof LocalDate day ? day.atStartOfDay() : (LocalDateTime) value);
            case "TIMESTAMPTZ" -> appender.append((OffsetDateTime) value);
            default -> appender.append(((BigDecimal) value).setScale(scale, RoundingMode.UNNECESSARY));
        }
    }
}
