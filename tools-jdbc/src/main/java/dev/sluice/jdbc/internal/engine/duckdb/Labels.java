package dev.sluice.jdbc.internal.engine.duckdb;

import dev.sluice.jdbc.internal.sql.Words;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Turns the labels of a file or a result into the column names of a table, which must differ in more than case. */
public final class Labels {
    private Labels() {}

    /** Returns a name for each label: {@code column3} for an empty one, and {@code id_2} for a second {@code id}. */
    public static List<String> distinct(List<String> labels) {
        Set<String> given = labels.stream().map(Words::lower).collect(Collectors.toSet());
        Set<String> taken = new HashSet<>();
        List<String> names = new ArrayList<>();
        for (String label : labels) {
            String stem = label.isEmpty() ? "column" + (names.size() + 1) : label.replace('\0', ' ');
            String name = stem;
            for (int n = 2;
                    (!name.equals(label) && given.contains(Words.lower(name))) || !taken.add(Words.lower(name));
                    n++) {
                name = stem + "_" + n;
            }
            names.add(name);
        }
        return names;
    }
}
