package dev.sluice.jdbc.twins;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.jdbc.twins.TwinTrial.Outcome;
import dev.sluice.jdbc.twins.TwinTrial.Verdict;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Two databases that differ only in what an account may not see give it the same replies. The schemas, the policies and
 * the calls are all generated, and only Sluice's public API is used. These system properties shape a run:
 *
 * <ul>
 *   <li>{@code sluice.schemas} and {@code sluice.queries}: how many of each to generate for each engine. The features
 *       of a schema add queries of their own;
 *   <li>{@code sluice.seed}, and {@code sluice.schema} to repeat one schema of a run;
 *   <li>{@code sluice.engines}: some of {@code postgres,mysql,mariadb,sqlite,duckdb,files,h2,trino}. Trino takes minutes, and
 *       runs only when it is named.
 * </ul>
 */
final class TwinsTest {
    private static final int SCHEMAS = Integer.getInteger("sluice.schemas", 2);
    private static final int QUERIES = Integer.getInteger("sluice.queries", 60);
    private static final long SEED = Long.getLong("sluice.seed", 1);
    private static final Integer ONLY_SCHEMA = Integer.getInteger("sluice.schema");
    private static final int MOST_SHOWN_OF_A_KIND = Integer.getInteger("sluice.shown", 3);
    private static final int SCHEMAS_PER_REPORT = 100;

    private final Map<Verdict, Integer> verdicts = new EnumMap<>(Verdict.class);
    private final Map<String, List<String>> differences = new TreeMap<>();
    private int queries;

    static Stream<Flavor> flavors() {
        String chosen = System.getProperty("sluice.engines", "postgres,mysql,mariadb,sqlite,duckdb,files,h2");
        return Stream.of(chosen.toUpperCase(Locale.ROOT).split(",")).map(Flavor::valueOf);
    }

    @ParameterizedTest
    @MethodSource("flavors")
    void noReplyTellsTwinsApart(Flavor flavor) {
        Random seeds = new Random(SEED);
        Functions functions = new Functions(flavor, seeds);
        for (int schema = 0; schema < SCHEMAS; schema++) {
            // The first schema of a run has every feature, so that the shortest run tries them all.
            Blueprint plan = Feature.draw(flavor, new Random(seeds.nextLong()), schema == 0);
            if (ONLY_SCHEMA == null || ONLY_SCHEMA == schema) {
                examine(plan, schema, new Questions(plan, functions));
            }
            if (schema + 1 == SCHEMAS || (schema + 1) % SCHEMAS_PER_REPORT == 0) {
                System.out.printf(
                        "Twins on %s, seed %d: %d schemas, %d queries, %d of %d functions, %s%n%s",
                        flavor, SEED, schema + 1, queries, functions.called(), functions.size(), verdicts, report());
            }
        }

        assertThat(differences.keySet())
                .as("what tells twins apart on %s, as printed above", flavor)
                .isEmpty();
        int calls = verdicts.values().stream().mapToInt(Integer::intValue).sum();
        assertThat(verdicts.get(Verdict.ANSWERED_ALIKE)).as("calls answered").isGreaterThan(calls / 3);
    }

    private void examine(Blueprint plan, int schema, Questions questions) {
        // The other tools are slower than a query, and so get a fifth of the schemas. Those across sources get fewer.
        try (TwinTrial trial = new TwinTrial(plan, schema % 20 == 1)) {
            Question listTables = new Question("list_tables", "list_tables", Map.of());
            JsonNode listing = trial.first().ask(listTables);
            assertThat(listing.has("tables"))
                    .as("schema %d is served: %s%n%s", schema, listing, plan.statements)
                    .isTrue();

            List<Question> reads = new ArrayList<>(plan.probes);
            if (schema % 10 < 2) {
                reads.addAll(questions.ofEveryTool(trial.first().tools()));
            }
            Stream.generate(questions::query).limit(QUERIES / SCHEMAS).forEach(reads::add);
            Consumer<List<Question>> ask = calls -> trial.ask(calls).forEach(outcome -> record(plan, schema, outcome));
            ask.accept(reads);
            ask.accept(plan.writeProbes);
            ask.accept(questions.writes());
            ask.accept(plan.migrationProbes);
            trial.migrate();
            ask.accept(plan.migrationProbes);
        }
    }

    private void record(Blueprint plan, int schema, Outcome outcome) {
        Question question = outcome.question();
        queries += question.arguments().containsKey("sql") ? 1 : 0;
        verdicts.merge(outcome.verdict(), 1, Integer::sum);
        if (outcome.verdict() == Verdict.TOLD_APART) {
            differences
                    .computeIfAbsent(question.kind(), kind -> new ArrayList<>())
                    .add("  schema %d: %s%n    first:  %s%n    second: %s%n%s"
                            .formatted(schema, question, outcome.first(), outcome.second(), setting(plan, question)));
        }
    }

    /** Returns the statements, files and rules that concern the tables which a question names. */
    private static String setting(Blueprint plan, Question question) {
        Pattern subject =
                Pattern.compile("(?:TABLE|VIEW|INTO|ON) [\"`]?([\\p{L}\\w' ]+?)[\"`]?(?= \\(| VALUES| AS| USING| ADD)");
        String asked = question.toString();
        Stream<String> statements = plan.statements.stream()
                .filter(sql -> subject.matcher(sql).results().limit(1).anyMatch(name -> asked.contains(name.group(1))));
        Stream<String> files = plan.files.entrySet().stream()
                .filter(file -> asked.contains(file.getKey().replaceFirst("\\.\\w+$", "")))
                .map(Object::toString);
        Stream<String> rules = Stream.of(plan.policy.rowFilters(), plan.policy.masks(), plan.policy.hiddenColumns())
                .flatMap(List::stream)
                .map(Object::toString)
                .filter(rule -> asked.contains(rule.replaceFirst("^(\\w+\\[\\w+=)?([^.,]+).*", "$2")));
        return Stream.of(statements, files, rules)
                .flatMap(lines -> lines)
                .map(line -> "      " + line + "\n")
                .collect(joining());
    }

    private String report() {
        return differences.entrySet().stream()
                .map(kind -> kind.getValue().stream()
                        .limit(MOST_SHOWN_OF_A_KIND)
                        .collect(joining(
                                "",
                                "\n" + kind.getKey() + ": " + kind.getValue().size() + "\n",
                                "")))
                .collect(joining());
    }
}
