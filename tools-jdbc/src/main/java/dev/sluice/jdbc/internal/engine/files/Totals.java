package dev.sluice.jdbc.internal.engine.files;

import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds out whether any number in a row is the sum of those above it, under either decimal sign. */
final class Totals {
    private record Place(int column, Spelling spelling) {}

    private final Map<Place, BigDecimal> remainders = new HashMap<>();

    Totals(List<String> row) {
        for (int column = 0; column < row.size(); column++) {
            for (Spelling spelling : List.of(Spelling.DECIMAL_POINT, Spelling.DECIMAL_COMMA)) {
                if (spelling.read(row.get(column)) instanceof BigDecimal total && total.signum() != 0) {
                    remainders.put(new Place(column, spelling), total);
                }
            }
        }
    }

    void subtract(List<@Nullable Object> row) {
        remainders.replaceAll((place, remainder) -> place.column() < row.size()
                        && row.get(place.column()) instanceof String cell
                        && place.spelling().read(cell) instanceof BigDecimal part
                ? remainder.subtract(part)
                : remainder);
    }

    boolean addUp() {
        return remainders.values().stream().anyMatch(remainder -> remainder.signum() == 0);
    }
}
