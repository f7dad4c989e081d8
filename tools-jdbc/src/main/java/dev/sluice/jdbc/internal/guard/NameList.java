package dev.sluice.jdbc.internal.guard;

import dev.sluice.internal.text.Texts;
import dev.sluice.jdbc.internal.sql.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Lower-case names, of which one that ends in {@code *} stands for all that begin so. */
public final class NameList {
    private final Set<String> names;
    private final List<String> prefixes = new ArrayList<>();

    /** Takes the names with white space between them. */
    public NameList(String listed) {
        names = Words.setOf(listed);
        for (String name : names) {
            if (name.endsWith("*")) {
                prefixes.add(name.substring(0, name.length() - 1));
            }
        }
    }

    public boolean contains(String name) {
        for (String prefix : prefixes) {
            if (name.startsWith(prefix)) {
                return true;
            }
        }
        return names.contains(name);
    }

    /** Returns the few listed names that a name may be a slip for. */
    public List<String> nearest(String name) {
        return Texts.nearest(
                name, names.stream().filter(listed -> !listed.endsWith("*")).toList());
    }
}
