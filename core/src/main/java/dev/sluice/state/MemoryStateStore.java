package dev.sluice.state;

import java.time.LocalDate;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

final class MemoryStateStore implements StateStore {
    private final Map<LocalDate, Map<String, Long>> days = new HashMap<>();
    private final Map<String, Map<String, String>> kinds = new HashMap<>();

    @Override
    public synchronized long taken(String counter, LocalDate day) {
        return days.getOrDefault(day, Map.of()).getOrDefault(counter, 0L);
    }

    @Override
    public synchronized long take(String counter, LocalDate day, long wanted, long limit) {
        days.keySet().removeIf(day.minusDays(1)::isAfter);
        long granted = Math.max(0, Math.min(wanted, limit - taken(counter, day)));
        days.computeIfAbsent(day, unused -> new HashMap<>()).merge(counter, granted, Long::sum);
        return granted;
    }

    @Override
    public synchronized boolean create(String kind, String key, String value) {
        return entries(kind).putIfAbsent(key, value) == null;
    }

    @Override
    public synchronized Optional<String> read(String kind, String key) {
        return Optional.ofNullable(entries(kind).get(key));
    }

    @Override
    public synchronized boolean replace(String kind, String key, String expected, String value) {
        return entries(kind).replace(key, expected, value);
    }

    @Override
    public synchronized void remove(String kind, String key) {
        entries(kind).remove(key);
    }

    @Override
    public synchronized Map<String, String> list(String kind) {
        return Map.copyOf(entries(kind));
    }

    private Map<String, String> entries(String kind) {
        return kinds.computeIfAbsent(kind, unused -> new HashMap<>());
    }
}
