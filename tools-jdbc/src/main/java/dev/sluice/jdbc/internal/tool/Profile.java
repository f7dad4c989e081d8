package dev.sluice.jdbc.internal.tool;

import dev.sluice.jdbc.internal.catalog.Table;
import dev.sluice.jdbc.internal.catalog.TableColumn;
import dev.sluice.jdbc.internal.database.Reading;
import dev.sluice.jdbc.internal.session.Rows;
import dev.sluice.tool.Call;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a table's first rows, as the account sees them, say about each column. */
final class Profile {
    private static final int MOST_ROWS = 1_000;
    private static final int MOST_VALUES = 50_000;
    private static final int MOST_BYTES = 8 << 20;

    private final Map<String, Map<String, @Nullable Object>> byColumn = new HashMap<>();
    private long rows;

    private Profile() {}

    /** Samples the table, and charges the common values to the day's rows. */
    static Profile sample(Call call, Reading reading, Table table) throws SQLException {
        // Refuses before the work if the budget is spent.
        call.rowLimit();
        List<String> names = table.columns().stream().map(TableColumn::name).toList();
        int limit = Math.min(MOST_ROWS, MOST_VALUES / Math.max(1, names.size()));
        Profile profile = new Profile();
        String sql = PreviewRows.select(reading.dialect(), table.name(), names, limit);
        List<ColumnSample> samples = reading.select(sql, limit + 1L, (columns, sampled) -> profile.gather(sampled));
        int covered = call.chargeRows(
                samples.stream().mapToInt(sample -> sample.common().size()).sum());
        for (int i = 0; i < names.size(); i++) {
            int shown = Math.min(covered, samples.get(i).common().size());
            covered -= shown;
            profile.byColumn.put(names.get(i), samples.get(i).summary(shown));
        }
        return profile;
    }

    private List<ColumnSample> gather(Rows sampled) throws SQLException {
        List<ColumnSample> samples = sampled.types().stream()
                .map(type -> new ColumnSample(type.kind()))
                .toList();
        while (sampled.totalSize() < MOST_BYTES && sampled.next()) {
            for (int i = 0; i < samples.size(); i++) {
                samples.get(i).add(sampled.row().get(i));
            }
        }
        rows = sampled.count();
        return samples;
    }

    long rows() {
        return rows;
    }

    Map<String, @Nullable Object> of(String column) {
        return byColumn.getOrDefault(column, Map.of());
    }
}
