package dev.sluice.jdbc.internal.write;

import dev.sluice.access.Policy;
import dev.sluice.audit.AuditSink;
import dev.sluice.jdbc.JdbcConnection;
import dev.sluice.jdbc.JdbcStateStore;
import dev.sluice.jdbc.testing.Programs;
import dev.sluice.jdbc.testing.TestDatabase;
import dev.sluice.jdbc.testing.TestEngine;
import dev.sluice.jdbc.testing.TestEngines;
import dev.sluice.limit.Limits;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;

/**
 * Times proposing and applying an update of one row by its key, on a thousand rows and on a million, with and without
 * a row filter. The state store and the audit trail are files. Its arguments name engines; with none, it takes all.
 */
public final class ChangeBenchmark {
    private static final int WARM_UP = 100;
    private static final int RUNS = 200;
    private static final List<Integer> SIZES = List.of(1_000, 1_000_000);

    private record Case(Editor editor, int rows, List<Double> millis) {
        double median() {
            return millis.stream().skip(WARM_UP).sorted().toList().get(RUNS / 2);
        }
    }

    private ChangeBenchmark() {}

    public static void main(String[] engines) {
        System.out.println("Median ms     open: 1,000  1,000,000  filtered: 1,000  1,000,000");
        for (TestEngine engine :
                List.of(TestEngines.POSTGRES, TestEngines.MYSQL, TestEngines.MARIADB, TestEngines.SQLITE)) {
            if (engines.length == 0 || List.of(engines).contains(engine.name())) {
                Object[] medians = measure(engine).stream().map(Case::median).toArray();
                System.out.printf("%-14s%s%n", engine, String.format(Locale.ROOT, "%11.1f%11.1f%17.1f%11.1f", medians));
            }
        }
    }

    /** The cases take turns, so that whatever else the machine does falls on all alike. */
    private static List<Case> measure(TestEngine engine) {
        TestDatabase database = engine.createDatabase();
        SIZES.forEach(rows -> fill(database, rows));
        List<Case> cases = new ArrayList<>();
        for (Policy policy : List.of(Policy.open(), Policy.open().rows("items_*", "tenant_id = :tenant"))) {
            SIZES.forEach(rows -> cases.add(new Case(editor(database, policy), rows, new ArrayList<>())));
        }
        Random random = new Random(1);
        for (int run = 0; run < WARM_UP + RUNS; run++) {
            for (Case each : cases) {
                int odd = random.nextInt(each.rows() / 2) * 2 + 1;
                Draft draft = Draft.update("items_" + each.rows(), Map.of("stock", run), "id = " + odd);
                long start = System.nanoTime();
                int affected = each.editor().write(draft).path("affected_rows").asInt();
                each.millis().add((System.nanoTime() - start) / 1e6);
                if (affected != 1) {
                    throw new AssertionError("The change touched " + affected + " rows");
                }
            }
        }
        cases.forEach(each -> each.editor().close());
        return cases;
    }

    private static Editor editor(TestDatabase database, Policy policy) {
        Path folder = Programs.scratchFolder("changes");
        return Editor.of(
                JdbcConnection.of(database.url()),
                WriteFixture.free(policy),
                Limits.defaults(),
                JdbcStateStore.sqlite(folder.resolve("state.db")),
                AuditSink.file(folder.resolve("audit.jsonl")));
    }

    /** Tenant 1 has the odd keys. */
    private static void fill(TestDatabase database, int rows) {
        database.execute("""
                CREATE TABLE items_%s (id INTEGER PRIMARY KEY, tenant_id INTEGER, stock INTEGER);
                INSERT INTO items_%1$s
                WITH RECURSIVE n (i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 999)
                SELECT a.i * 1000 + b.i, b.i %% 2, 0 FROM n a, n b WHERE a.i * 1000 < %1$s ORDER BY 1
                """.formatted(rows));
    }
}
