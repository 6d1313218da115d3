#include "base/version.h"
#include "cli/commands.h"
#include "cli/contradictions.h"

int main(int argc, char** argv) {
  using namespace hamlet::cli;
  CommandLine line("Hamlet: a networked world for agents with minds.", hamlet::hamlet_version());
  add_run_command(line);
  add_serve_command(line);
  add_host_command(line);
  add_agent_command(line);
  add_replay_command(line);
  add_export_command(line);
  add_find_command(line);
  add_why_command(line);
  add_whatif_command(line);
  add_diff_command(line);
  add_batch_command(line);
  add_asl_command(line);
  add_new_command(line);
  add_bot_command(line);
  add_lessons_command(line);
  add_grade_command(line);
  add_tournament_command(line);
  add_class_command(line);
  add_check_command(line);
  add_path_command(line);
  add_report_command(line);
  add_affect_command(line);
  add_manual_command(line);
  line.examples({"hamlet run town --watch        # a story, in the browser",
                 "hamlet new ada --lang python   # a first bot of your own",
                 "hamlet manual                  # guides and reference, in the browser",
                 "hamlet help replay             # a command's flags and examples"});
  line.checks(refuse_contradictions);
  return line.run(argc, argv);
}
