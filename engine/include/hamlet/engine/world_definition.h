#pragma once

#include <memory>
#include <string>
#include <vector>

namespace hamlet {

class WorldSource;
struct WorldSpec;

/// A world as its files define it. It never changes, so copies are cheap, and any number of
/// engines and threads may share it.
class WorldDefinition {
 public:
  /// `world` is a built-in name, a world's folder, a `.toml` file or a bare map. Each setting is
  /// `key=value`, as for `--set`. Throws InputError, which lists the errors with their places.
  /// A setting's key must be one that the engine reads or that the world's files have. For any
  /// other key of the built-in minds, use BuiltInCast.
  explicit WorldDefinition(const std::string& world, std::vector<std::string> settings = {});

  const std::string& name() const;
  /// Its own characters, in the order of their seats.
  std::vector<std::string> cast_names() const;

 private:
  friend class BuiltInCast;
  friend class Engine;

  WorldDefinition() = default;

  std::shared_ptr<const WorldSource> source_;
  std::shared_ptr<const WorldSpec> spec_;
};

}  // namespace hamlet
