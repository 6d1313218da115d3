#include "hamlet/cli/commands.h"

int main(int argc, char** argv) {
  using namespace hamlet::cli;
  CommandLine line("Hamlet: a networked world for agents with minds.", HAMLET_VERSION);
  add_affect_command(line);
  return line.run(argc, argv);
}
