package dev.sluice.launcher;

import dev.sluice.launcher.author.CheckCommand;
import dev.sluice.launcher.author.NewPluginCommand;
import dev.sluice.launcher.batch.BatchCommand;
import dev.sluice.launcher.cli.Cli;
import dev.sluice.launcher.cli.DescribeCommand;
import dev.sluice.launcher.cli.LimitsCommand;
import dev.sluice.launcher.cli.ListCommand;
import dev.sluice.launcher.cli.RunCommand;
import dev.sluice.launcher.cli.Terminal;
import dev.sluice.launcher.demo.DemoCommand;
import dev.sluice.launcher.serve.ServeCommand;

/** The {@code sluice} program. */
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    OldGarbage.watch();
    System.exit(commands(Terminal.takeOver()).execute(args));
  }

  static Cli commands(Terminal terminal) {
    return new Cli(terminal)
        .add("demo", DemoCommand::new)
        .add("list", ListCommand::new)
        .add("describe", DescribeCommand::new)
        .add("run", RunCommand::new)
        .add("batch", BatchCommand::new)
        .add("serve", ServeCommand::new)
        .add("limits", LimitsCommand::new)
        .add("new-plugin", NewPluginCommand::new)
        .add("check", CheckCommand::new);
  }
}
