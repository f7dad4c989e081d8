package dev.sluice.stdio;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.sluice.Sluice;
import dev.sluice.internal.config.Configuration;
import dev.sluice.internal.text.Texts;
import dev.sluice.internal.trail.TrailFile;
import dev.sluice.tool.Finding;
import dev.sluice.tool.Finding.Level;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "check",
        description = "Tries each connection and rule, and shows what every role can reach.",
        sortOptions = false,
        footer = {"", "Exits 1 when something is broken.", "", "Example:", "  sluice check --config sluice.yaml"})
final class CheckCommand extends Subcommand {
    private static final String MARGIN = " ".repeat(11);

    @Parameters(paramLabel = "[NAME=]URL", description = Sources.URL_HELP)
    private List<String> urls = new ArrayList<>();

    @Mixin
    private Sources sources = new Sources();

    @Override
    int run(Terminal terminal) {
        Configuration configuration = sources.read(urls, terminal.environment());
        List<Finding> findings = new ArrayList<>();
        try (Sluice sluice = Sources.open(configuration)) {
            findings.addAll(sluice.check(configuration.accounts()));
        }
        findings.add(audit(configuration.auditFile()));
        findings.stream()
                .collect(groupingBy(Finding::subject, LinkedHashMap::new, toList()))
                .forEach((subject, group) -> print(terminal.out(), subject, group));
        long broken = count(findings, Level.BROKEN);
        long warnings = count(findings, Level.WARNING);
        terminal.out()
                .println((broken == 0 ? "Nothing" : String.valueOf(broken)) + " broken, " + warnings
                        + (warnings == 1 ? " warning." : " warnings."));
        return broken == 0 ? ExitCode.OK : ExitCode.SOFTWARE;
    }

    private static Finding audit(Path file) {
        try (TrailFile trail = new TrailFile(file)) {
            trail.probe();
            return new Finding(Level.OK, "Audit", "goes to " + file);
        } catch (IOException e) {
            return new Finding(
                    Level.BROKEN, "Audit", file + " cannot be written, so every call would fail: " + Texts.reason(e));
        }
    }

    private static void print(PrintStream out, String subject, List<Finding> findings) {
        out.println(Texts.printable(subject));
        for (Finding finding : findings) {
            String margin = switch (finding.level()) {
                case OK -> "  ok       ";
                case WARNING -> "  warning  ";
                case BROKEN -> "  BROKEN   ";
            };
            for (String line : finding.text().split("\n", -1)) {
                out.println(margin + Texts.printable(line));
                margin = MARGIN;
            }
        }
        out.println();
    }

    private static long count(List<Finding> findings, Level level) {
        return findings.stream().filter(finding -> finding.level() == level).count();
    }
}
