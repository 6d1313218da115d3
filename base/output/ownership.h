#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/descriptor.h"

/// The rule for all that a command writes: it replaces only what the same command made, never an
/// input, and never while another writer is at work. All of these throw InputError.
namespace hamlet {

/// How to recognise a file that a command made.
struct Signature {
  std::string_view what;    ///< Such as "a report".
  std::string_view starts;  ///< Its first bytes.
  std::string_view holds;   ///< In its first kilobytes.
};

/// Refuses a file that is among the inputs, or that has content without the signature.
void check_replaceable(const std::string& path, const Signature& signature,
                       const std::vector<std::string>& inputs = {});

/// Keeps other commands out of a folder, which it makes if need be.
class FolderLock {
 public:
  static constexpr const char* kFile = ".lock";

  explicit FolderLock(const std::string& folder);

 private:
  Descriptor file_;
};

/// The files of a folder that have no room for a signature, such as tables. The folder's `.tables`
/// lists them with their digests, so one that the user has changed is the user's.
class OwnedFiles {
 public:
  using Sink = std::function<void(std::string_view)>;

  /// The caller holds the folder's lock.
  OwnedFiles(std::string folder, std::string command);

  /// Treats an unlisted file as this command's own. Release 0.1.0 kept no list.
  void adopt(const std::string& name);
  /// Refuses a name that is taken by any other file.
  void check(const std::string& name) const;
  void write(const std::string& name, const std::function<void(const Sink&)>& fill);
  /// Removes those of this command's files that are unchanged, and are not named here.
  void remove_all_but(const std::set<std::string>& names);

 private:
  bool is_ours(const std::string& name) const;
  void save() const;

  std::string folder_;
  std::string command_;
  /// By name. An empty digest, which release 0.1.0 left, fits any content.
  std::multimap<std::string, std::string> digests_;
  std::string others_;  ///< The lines of other commands.
};

}  // namespace hamlet
