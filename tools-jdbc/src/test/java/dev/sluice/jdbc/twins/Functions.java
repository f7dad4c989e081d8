package dev.sluice.jdbc.twins;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;

/** Deals an engine's own catalog of functions like a deck of cards, so that a long run calls every one. */
final class Functions {
    /**
     * One overload.
     *
     * @param parameters the engine's names of their types, or null if it does not tell
     */
    record Function(String name, List<String> parameters, boolean needsWindow) {}

    private final List<Function> deck = new ArrayList<>();
    private int dealt;

    Functions(Flavor flavor, Random random) {
        for (List<String> row : flavor.engine.createDatabase().query(flavor.functionsQuery())) {
            List<String> entry = switch (flavor) {
                case TRINO -> List.of(row.get(0), row.get(2), row.get(3));
                // Its manual, by section and topic, is all that it has.
                case H2 ->
                    Arrays.asList(
                            row.get(0).contains("Functions") ? row.get(1) : "",
                            null,
                            row.get(0).startsWith("Window") ? "window" : "");
                default -> row;
            };
            String name = entry.get(0).toLowerCase(Locale.ROOT);
            String types = entry.get(1);
            String kind = entry.get(2);
            // These only pass time, which the promise leaves out.
            if (name.matches("[a-z_]\\w*") && !name.matches(".*(sleep|benchmark).*")) {
                List<String> parameters =
                        types == null ? null : types.isEmpty() ? List.of() : List.of(types.split(",\\s*(?![^(]*\\))"));
                deck.add(new Function(name, parameters, kind.equals("window")));
            }
        }
        Collections.shuffle(deck, random);
    }

    Function next() {
        return deck.get(dealt++ % deck.size());
    }

    int size() {
        return deck.size();
    }

    int called() {
        return Math.min(dealt, deck.size());
    }
}
