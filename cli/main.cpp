#include "hamlet/cli/commands.h"

int main(int argc, char** argv) {
  using namespace hamlet::cli;
  CommandLine line("Hamlet: a networked world for agents with minds.", HAMLET_VERSION);
  return line.run(argc, argv);
}
