#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/process/child.h"
#include "teach/sandbox/toolchain.h"
#include "teach/sandbox/view.h"

/// Runs untrusted code. docs/reference/sandbox.md says what such code can do.
namespace hamlet::sandbox {

struct Program {
  std::vector<std::string> command;
  std::vector<std::string> environment;  ///< `NAME=value` entries to add.
  fs::path folder;
  std::vector<CopiedFile> files;  ///< What its copy of the folder holds.
  std::vector<fs::path> needs;    ///< What else it reads, beside the toolchain.
  bool in_place = false;          ///< Where nothing confines it, it runs in the folder itself.
};

/// The descriptors that one start of a program is connected to.
struct Wiring {
  int output = STDERR_FILENO;
  int report = -1;   ///< A memory file, for read_report once the child has ended.
  int product = -1;  ///< Becomes the program's descriptor 3.
  int seat = -1;     ///< An end of a DescriptorChannel, for its connections to HAMLET_URL.
};

class Sandbox {
 public:
  /// Confines nothing.
  Sandbox() = default;
  /// Tries bubblewrap, and then Landlock. Throws InputError that says why neither works.
  Sandbox(const Toolchain& toolchain, std::vector<fs::path> hidden);

  bool confines() const { return method_ != Method::kNone; }
  /// Throws std::system_error.
  std::unique_ptr<Child> start(const Program& program, const Wiring& wiring) const;

 private:
  /// Why the method does not work here, or nothing.
  std::string try_out(Method method);

  Method method_ = Method::kNone;
  fs::path bubblewrap_;
  View view_;
  std::vector<std::string> environment_;
};

}  // namespace hamlet::sandbox
