#pragma once

#include <functional>
#include <optional>
#include <string>

namespace hamlet::course {

/// Does each task in a process of its own, `jobs` at a time, so that a bot that kills its server
/// spoils one task. `work` sees this process as it was when the task began. `take` runs here, in
/// the order of the tasks, with what `work` returned, or with nothing if its process died.
/// Throws what `work` throws, and std::runtime_error if a signal stops it.
void in_parallel(std::size_t tasks, int jobs, const std::function<std::string(std::size_t)>& work,
                 const std::function<void(std::size_t, const std::optional<std::string>&)>& take);

}  // namespace hamlet::course
