package dev.sluice.jdbc.internal.engine.duckdb;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.zone.ZoneRules;
import org.jspecify.annotations.Nullable;

/** Dates and times as ISO 8601 text, or as DuckDB's own where ISO has none. */
final class DuckDbTimes {
    private static final long MICROS = 1_000_000;
    private static final int FIRST_GREGORIAN_YEAR = 1583;

    /** Years beyond these are DuckDB's infinities. */
    private static final int LAST_DATE_YEAR = 5_881_579;

    private static final int FIRST_DATE_YEAR = -5_877_640;

    private static final LocalDateTime NANO_INFINITY = LocalDateTime.parse("2262-04-11T23:47:16.854775807");
    private static final LocalDateTime NANO_MINUS_INFINITY = LocalDateTime.parse("1677-09-21T00:12:43.145224193");
    private static final int MICRO_INFINITY_YEAR = 294_247;
    private static final int MICRO_MINUS_INFINITY_YEAR = -290_308;

    private DuckDbTimes() {}

    static @Nullable Object date(ResultSet row, int index) throws SQLException {
        // Asked for by its class, a date would pass through the Julian calendar.
        LocalDate date = (LocalDate) row.getObject(index);
        if (date == null) {
            return null;
        }
        return date.getYear() > LAST_DATE_YEAR
                ? "infinity"
                : date.getYear() < FIRST_DATE_YEAR ? "-infinity" : date.toString();
    }

    static @Nullable Object time(ResultSet row, int index) throws SQLException {
        try {
            Object time = row.getObject(index);
            return time == null ? null : restored(time);
        } catch (DateTimeException midnightAtTheEndOfTheDay) {
            return "24:00:00";
        }
    }

    static @Nullable Object timestamp(ResultSet row, int index) throws SQLException {
        try {
            LocalDateTime moment = row.getObject(index, LocalDateTime.class);
            return moment == null ? null : text(moment, "");
        } catch (DateTimeException beyondJava) {
            return row.getLong(index) > 0 ? "infinity" : "-infinity";
        }
    }

    /** Only as a number does the driver hand over an instant untouched. */
    static @Nullable Object instant(ResultSet row, int index) throws SQLException {
        long micros = row.getLong(index);
        int nanos = (int) Math.floorMod(micros, MICROS) * 1_000;
        return row.wasNull()
                ? null
                : text(LocalDateTime.ofEpochSecond(Math.floorDiv(micros, MICROS), nanos, ZoneOffset.UTC), "Z");
    }

    private static String text(LocalDateTime moment, String zone) {
        if (moment.getYear() >= MICRO_INFINITY_YEAR || moment.equals(NANO_INFINITY)) {
            return "infinity";
        }
        if (moment.getYear() <= MICRO_MINUS_INFINITY_YEAR || moment.equals(NANO_MINUS_INFINITY)) {
            return "-infinity";
        }
        return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(moment) + zone;
    }

    /**
     * Undoes what the driver did to a time inside a list or struct, and returns any other value as it is.
     *
     * @throws DateTimeException if that cannot be done for certain
     */
    static Object restored(Object value) {
        if (value instanceof Timestamp timestamp) {
            return text(certain(timestamp.toLocalDateTime()), "");
        } else if (value instanceof OffsetDateTime moment) {
            // The local time is right for the JVM's zone, but the offset beside it may be that of another season.
            Instant instant = certain(moment.toLocalDateTime())
                    .atZone(ZoneId.systemDefault())
                    .toInstant();
            return text(LocalDateTime.ofInstant(instant, ZoneOffset.UTC), "Z");
        } else if (value instanceof LocalDate date && Math.abs(date.getYear()) > 9_999) {
            throw new DateTimeException("Perhaps infinite");
        } else if (value instanceof LocalTime time) {
            return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
        } else if (value instanceof OffsetTime time) {
            return DateTimeFormatter.ISO_OFFSET_TIME.format(time.withOffsetSameInstant(ZoneOffset.UTC));
        }
        return value;
    }

    private static LocalDateTime certain(LocalDateTime local) {
        ZoneRules zone = ZoneId.systemDefault().getRules();
        if (local.getYear() < FIRST_GREGORIAN_YEAR
                || local.getYear() > 9_999
                || zone.getTransition(local) != null
                || zone.getTransition(local.minusHours(1)) != null
                || zone.getTransition(local.minusMinutes(30)) != null) {
            throw new DateTimeException("Perhaps shifted");
        }
        return local;
    }
}
