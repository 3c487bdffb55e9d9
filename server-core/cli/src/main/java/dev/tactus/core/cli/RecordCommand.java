package dev.tactus.core.cli;

import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(name = "record", description = "Reads, checks and replays match records.")
final class RecordCommand {
  private RecordCommand() {}

  static CommandLine withTools(Terminal terminal) {
    CommandLine record = new CommandLine(new RecordCommand());
    record.addSubcommand(new ShowCommand(terminal));
    record.addSubcommand(new PlayCommand(terminal));
    record.addSubcommand(new ListCommand(terminal));
    record.addSubcommand(new VerifyCommand(terminal));
    record.addSubcommand(new LoadCommand(terminal));
    return record.setCaseInsensitiveEnumValuesAllowed(true);
  }
}
