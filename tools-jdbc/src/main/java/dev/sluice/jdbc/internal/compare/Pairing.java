package dev.sluice.jdbc.internal.compare;

import static java.util.stream.Collectors.groupingBy;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;

/** Two lists of named things, sorted into those that both have and those that only one has. */
public record Pairing<T>(List<Pair<T>> pairs, List<T> onlyInFirst, List<T> onlyInSecond) {
    /** What stands for one thing on each side. */
    public record Pair<T>(T first, T second) {}

    /** Pairs equal names and then, if case is ignored, those of the rest that have only one possible partner. */
    static <T> Pairing<T> of(List<T> first, List<T> second, Function<T, String> name, boolean ignoreCase) {
        Pairing<T> exact = by(first, second, name);
        if (!ignoreCase) {
            return exact;
        }
        Pairing<T> rest = by(exact.onlyInFirst, exact.onlyInSecond, name.andThen(Pairing::fold));
        exact.pairs.addAll(rest.pairs);
        return new Pairing<>(exact.pairs, rest.onlyInFirst, rest.onlyInSecond);
    }

    static String fold(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    private static <T> Pairing<T> by(List<T> first, List<T> second, Function<T, String> key) {
        Map<String, List<T>> left = first.stream().collect(groupingBy(key));
        Map<String, List<T>> right = second.stream().collect(groupingBy(key));
        List<Pair<T>> pairs = new ArrayList<>();
        List<T> onlyInFirst = new ArrayList<>();
        for (T item : first) {
            String name = key.apply(item);
            List<T> partners = right.getOrDefault(name, List.of());
            if (partners.size() == 1 && left.getOrDefault(name, List.of()).size() == 1) {
                pairs.add(new Pair<>(item, partners.get(0)));
                right.remove(name);
            } else {
                onlyInFirst.add(item);
            }
        }
        return new Pairing<>(
                pairs,
                onlyInFirst,
                second.stream()
                        .filter(item -> right.containsKey(key.apply(item)))
                        .toList());
    }
}
