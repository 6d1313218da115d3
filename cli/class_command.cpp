#include <csignal>
#include <memory>

#include <fmt/core.h>

#include "base/files.h"
#include "base/log.h"
#include "base/process/interruption.h"
#include "cli/commands.h"
#include "cli/templates.h"
#include "cli/ways_in.h"
#include "hamlet/proto/input_error.h"
#include "hamlet/proto/text.h"
#include "teach/classroom/play/job.h"
#include "teach/classroom/site/class_site.h"

namespace hamlet::cli {
namespace {

struct ClassArguments {
  std::string students;
  std::string lesson;
  std::string shared;
  std::string ladder;
  std::string out = "class";
  std::string listen = "127.0.0.1";
  int port = 3000;
  bool json = false;
  bool is_worker = false;
};

classroom::BlankBots blank_bots() {
  classroom::BlankBots bots;
  for (const EmbeddedFile& file : template_files()) {
    const std::filesystem::path path = file.path;
    if (path.stem() == "bot" && path.parent_path() != "game")
      bots[path.extension().string().substr(1)] = file.bytes;
  }
  return bots;
}

std::vector<classroom::ListedStudent> read_list(const ClassArguments& arguments) {
  constexpr std::size_t kMostListBytes = std::size_t{4} << 20U;
  if (arguments.students.empty()) return {};
  for (const char* name : {"/tokens.csv", "/teacher.token"}) {
    std::error_code ignored;
    if (!std::filesystem::equivalent(arguments.students, arguments.out + name, ignored)) continue;
    throw InputError(printable(arguments.students) + " is where the class keeps its tokens; give " +
                     "the list of students another name, or choose another --out");
  }
  return classroom::read_class_list(read_text_file(arguments.students, kMostListBytes),
                                    printable(arguments.students));
}

void print_enrolment(const classroom::Enrolment& changes) {
  const auto print_names = [](const char* what, const std::vector<std::string>& names,
                              const char* advice) {
    if (!names.empty())
      fmt::print(stderr, "hamlet: {}: {}{}\n", what, printable(join(names, "; ")), advice);
  };
  print_names("renamed", changes.renamed, "");
  print_names("namesakes, whom only their order on the list tells apart", changes.namesakes,
              ". A column headed ID or Email would be safer");
  print_names("not on the list, and still in the class", changes.unlisted,
              ". On your page, remove those who have left, and rename those who were misspelt");
}

void print_addresses(const ClassArguments& arguments, classroom::Classroom& room, const Host& host,
                     const std::string& recording) {
  const std::string machine = host_for_others(arguments.listen);
  const std::string page = fmt::format("http://{}:{}/", machine, host.port("web"));
  const std::string teacher = page + "#token=" + room.students.teacher_token();
  const std::string projector = page + "#token=" + room.students.projector_token();
  if (arguments.json) {
    lab::Json document{{"ports", {{"bot", host.port("bot")}, {"web", host.port("web")}}},
                       {"teacher", teacher},
                       {"watch", projector}};
    if (!recording.empty()) document["recording"] = recording;
    fmt::print("{}\n", lab::line_of(document));
  } else {
    fmt::print(
        "Your page:   {}\nTheir page:  {}\nTheir bots:  gamebots://{}:{}\n"
        "Print their sign-in slips from your page, or give out the tokens in {}/tokens.csv.\n",
        teacher, page, machine, host.port("bot"), printable(arguments.out));
    if (!recording.empty()) fmt::print("The world is recorded in {}.\n", printable(recording));
    if (arguments.listen == "127.0.0.1")
      fmt::print("It is open to this machine; --listen 0.0.0.0 lets others in.\n");
    fmt::print("Ctrl-C ends the class.\n");
  }
  std::fflush(stdout);
}

int run_class(const ClassArguments& arguments) {
  namespace kind = classroom::activity_kind;
  constexpr int kFilesOfAStudent = 8;
  const std::string address = numeric_address(arguments.listen);
  const std::vector<classroom::ListedStudent> list = read_list(arguments);
  raise_open_file_limit(static_cast<int>(classroom::kMostStudents) * kFilesOfAStudent);

  EventLoop loop;
  classroom::Classroom room(loop, arguments.out);
  if (!arguments.ladder.empty()) room.activities.add(kind::kLadder, arguments.ladder);
  const auto* const world =
      arguments.shared.empty() ? nullptr : &room.activities.add(kind::kWorld, arguments.shared);
  room.featured =
      arguments.lesson.empty() ? world : &room.activities.add(kind::kLesson, arguments.lesson);
  if (!list.empty()) print_enrolment(room.students.enrol(list, /*is_whole_class=*/true));
  room.sheets.write_all();
  if (!room.sandbox_fault.empty()) {
    fmt::print(stderr, "hamlet: students can play only from their own machines, since {}\n",
               room.sandbox_fault);
  }

  classroom::ClassSite site(room, blank_bots());
  const Access access({.handshake_timeout = std::chrono::minutes(1), .has_session_tokens = true},
                      address);
  Host host({loop, access}, room.sessions,
            {.address = address,
             .port = arguments.port,
             .other_pages = std::bind_front(&classroom::ClassSite::answer, &site),
             .most_body_bytes = classroom::ClassSite::kMostBodyBytes,
             .route_bots = std::bind_front(&classroom::Classroom::route_bot, &room)});
  site.set_bot_port(host.port("bot"));
  std::string recording;
  if (world != nullptr && world->why_closed().empty()) {
    room.world_of(*world).open();
    recording = room.world_of(*world).recording();
  }
  for (const int number : heeded_stop_signals()) loop.on_signal(number, [&loop] { loop.stop(); });
  print_addresses(arguments, room, host, recording);
  loop.run();
  return kSuccess;
}

int serve_class(const ClassArguments& arguments) {
  constexpr int kWorkersSocket = 3;
  // Hundreds of bots come and go.
  log::set_level(log::Level::kError);
  // A limit on files' size is then an error like a full disk. A handler does not pass to bots.
  std::signal(SIGXFSZ, [](int) {});
  if (!arguments.is_worker) return run_class(arguments);
  classroom::serve_jobs(kWorkersSocket, arguments.out);
  return kSuccess;
}

}  // namespace

void add_class_command(CommandLine& line) {
  const auto arguments = std::make_shared<ClassArguments>();
  Subcommand command =
      line.add("class", "Serve a course in the browser: lessons, marks, ladders and shared worlds");
  command.option("STUDENTS", "FILE", arguments->students,
                 "Names, one a line, or a CSV with headings. Your page takes them too");
  command.option("--lesson", "LESSON", arguments->lesson,
                 "Today's, or the folder of one of your own. All lessons are open");
  command.option("--shared", "WORLD", arguments->shared, "Open a world that all play in together");
  command.option("--ladder", "WORLD", arguments->ladder, "Open a ladder, in a world with teams");
  command.option("--listen", "ADDR", arguments->listen, "0.0.0.0 lets other machines in");
  command.integer("--port", arguments->port, 0, 65531,
                  "For bots (default: 3000); pages are 4 above it. 0 picks free ones");
  command.option("--out", "FOLDER", arguments->out,
                 "For tokens, code, marks and recordings (default: class)");
  command.flag("--json", arguments->json, "Print the ports and the teacher's address as JSON");
  command.flag("--worker", arguments->is_worker,
               "For the server's own use: play the runs that it sends");
  command.examples({"hamlet class names.txt --listen 0.0.0.0",
                    "hamlet class names.txt --lesson 2 --shared sandbox --ladder mines"});
  command.runs([arguments] { return serve_class(*arguments); });
}

}  // namespace hamlet::cli
