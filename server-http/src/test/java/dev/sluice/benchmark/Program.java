package dev.sluice.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.jdbc.testing.Await;
import dev.sluice.jdbc.testing.Programs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A process under measurement. It ends when it is closed, or else with this JVM. */
final class Program implements AutoCloseable {
    static final String SMALL_HEAP = "-Xmx256m";

    private static final Path LAUNCHERS = Path.of(System.getProperty("sluice.home", "."), "bin");
    private static final Path SCRATCH = Programs.scratchFolder("benchmark");
    private static final Path CACHE = SCRATCH.resolve("cache");

    private final long began = System.nanoTime();
    private final Path log;
    private final Process process;

    Program(ProcessBuilder builder) throws IOException {
        this.log = Files.createTempFile(SCRATCH, "stderr", ".log");
        this.process = builder.redirectError(log.toFile()).start();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
    }

    /** Starts one of the launchers in {@code bin}, as a user does. */
    static Program launch(String launcher, String javaOptions, Object... arguments) throws IOException {
        ProcessBuilder builder =
                new ProcessBuilder(Stream.concat(Stream.of(LAUNCHERS.resolve(launcher)), Stream.of(arguments))
                        .map(Object::toString)
                        .toList());
        builder.environment().put("SLUICE_JAVA_OPTS", javaOptions);
        builder.environment().put("XDG_CACHE_HOME", CACHE.toString());
        return new Program(builder);
    }

    /** Returns the command that runs a class of this class path in a new JVM. */
    static ProcessBuilder java(String mainClass, String... arguments) {
        List<String> command =
                new ArrayList<>(List.of(javaTool("java"), "-cp", System.getProperty("java.class.path"), mainClass));
        command.addAll(List.of(arguments));
        return new ProcessBuilder(command);
    }

    /** Writes a configuration in a new folder, with its audit trail beside it. */
    static Path configuration(String yaml) throws IOException {
        Path file = Files.createTempDirectory(SCRATCH, "server").resolve("sluice.yaml");
        return Files.writeString(file, yaml + "\naudit: {file: audit.jsonl}\n");
    }

    static Path trailOf(Path configuration) {
        return configuration.resolveSibling("audit.jsonl");
    }

    /** Has the launcher make its class-data archive, which every start but a user's first enjoys. */
    static void awaitArchive() throws IOException {
        try (Program first = launch("sluice", "", "--help")) {
            first.output();
        }
        Await.until("the launcher has made its class-data archive", Duration.ofMinutes(5), Program::hasArchive);
    }

    private static boolean hasArchive() {
        try (Stream<Path> files = Files.walk(SCRATCH)) {
            return files.anyMatch(file -> file.toString().endsWith(".jsa"));
        } catch (IOException | UncheckedIOException changedMeanwhile) {
            return false;
        }
    }

    private static String javaTool(String name) {
        return Path.of(System.getProperty("java.home"), "bin", name).toString();
    }

    Process process() {
        return process;
    }

    double millisSinceStart() {
        return Timing.millisSince(began);
    }

    /** Waits for the end, and returns what it printed. */
    String output() throws IOException {
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        process.onExit().join();
        return output.strip();
    }

    String log() {
        try {
            return Files.readString(log);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void collectGarbage() {
        Programs.run(List.of(javaTool("jcmd"), Long.toString(process.pid()), "GC.run"));
    }

    /** Returns the most memory that it has had resident, or NaN on a system other than Linux. */
    double peakMebibytes() throws IOException {
        Path status = Path.of("/proc/" + process.pid(), "status");
        return (Files.exists(status) ? Files.readAllLines(status) : List.<String>of())
                .stream()
                        .filter(line -> line.startsWith("VmHWM"))
                        .mapToDouble(line -> Long.parseLong(line.replaceAll("\\D", "")) / 1024.0)
                        .findFirst()
                        .orElse(Double.NaN);
    }

    /** Returns how many files and sockets it has open, or 0 on a system other than Linux. */
    int openFiles() {
        String[] files = Path.of("/proc/" + process.pid(), "fd").toFile().list();
        return files == null ? 0 : files.length;
    }

    double cpuSeconds() {
        return process.info().totalCpuDuration().orElse(Duration.ZERO).toMillis() / 1000.0;
    }

    /** Asks it to stop, and returns whether it did in half a minute. */
    boolean stop() {
        process.destroy();
        return process.onExit().completeOnTimeout(null, 30, TimeUnit.SECONDS).join() != null;
    }

    @Override
    public void close() {
        if (!stop()) {
            process.destroyForcibly();
        }
    }
}
