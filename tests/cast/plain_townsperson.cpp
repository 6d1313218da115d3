// A townsperson who overrides nothing, built from the public API alone.

#include <cstdlib>

#include "hamlet/agents/cast/townsperson.h"
#include "hamlet/client/hamlet.h"

int main(int argc, char** argv) {
  const char* name = std::getenv("HAMLET_NAME");
  hamlet::Townsperson person({.world = "town", .role = name != nullptr ? name : ""});
  return hamlet::bot_main(person, argc, argv);
}
