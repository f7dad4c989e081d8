package dev.sluice.stdio;

import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** A command below {@code sluice}, at any depth. */
abstract class Subcommand implements Callable<Integer> {
    @Spec
    @SuppressWarnings("NullAway.Init") // Picocli sets it.
    private CommandSpec spec;

    /** Does the work and returns the exit status. */
    abstract int run(Terminal terminal) throws IOException;

    @Override
    public final Integer call() throws IOException {
        SluiceCommand root = (SluiceCommand) spec.root().userObject();
        root.refuseServerOptions();
        return run(root.terminal());
    }
}
