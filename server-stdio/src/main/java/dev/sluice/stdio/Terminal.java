package dev.sluice.stdio;

import java.io.InputStream;
import java.io.PrintStream;
import java.util.Map;

/** What a command has of the process around it. */
record Terminal(InputStream in, PrintStream out, PrintStream err, Map<String, String> environment) {
    @Override
    public String toString() {
        return "Terminal";
    }
}
