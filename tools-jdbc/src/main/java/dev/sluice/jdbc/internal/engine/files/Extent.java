package dev.sluice.jdbc.internal.engine.files;

import dev.sluice.jdbc.internal.engine.duckdb.Digits;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Optional;

/** What the values of a column need of its type, when they are read in one spelling. */
final class Extent {
    /** A number with no more digits than this was most likely printed from a double. */
    private static final int DOUBLE_DIGITS = 17;

    private final Digits digits = new Digits();
    private String type = "";
    private boolean finite = true;
    private boolean fitsDouble = true;

    /** Returns false if no type holds this value together with the earlier ones. */
    boolean add(Object value) {
        if (value instanceof BigDecimal number) {
            digits.add(number);
            fitsDouble &= number.precision() <= DOUBLE_DIGITS && Math.abs((long) number.scale()) <= 300;
        }
        finite &= !(value instanceof Double);
        String own = typeOf(value);
        if (type.isEmpty() || (type.equals("DATE") && own.equals("TIMESTAMP"))) {
            type = own;
        }
        return type.equals(own) || (type.equals("TIMESTAMP") && own.equals("DATE"));
    }

    private static String typeOf(Object value) {
        if (value instanceof Number || value instanceof Boolean) {
            return value instanceof Number ? "DOUBLE" : "BOOLEAN";
        } else if (value instanceof LocalDate || value instanceof LocalTime) {
            return value instanceof LocalDate ? "DATE" : "TIME";
        }
        return value instanceof LocalDateTime ? "TIMESTAMP" : "TIMESTAMPTZ";
    }

    Storage storage(Spelling spelling, String note) {
        if (!type.equals("DOUBLE")) {
            return new Storage(type, spelling, 0, note);
        }
        return digits.type()
                .filter(exact -> finite)
                .or(() -> Optional.of(type).filter(inexact -> fitsDouble))
                .map(number -> new Storage(number, spelling, digits.scale(), note))
                .orElseGet(() -> Storage.text("Text, as its numbers have more digits than any type holds."));
    }
}
