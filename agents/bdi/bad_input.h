#pragma once

#include <utility>

#include "hamlet/agents/bdi/call.h"
#include "hamlet/proto/input_error.h"

namespace hamlet::bdi {

/// Wraps an action or a function so that an InputError fails the plan, which may recover.
template <class Body>
auto failing_on_bad_input(Body wrapped) {
  return [body = std::move(wrapped)](Call& call) {
    try {
      return body(call);
    } catch (const InputError& error) {
      throw Failure(error.what());
    }
  };
}

}  // namespace hamlet::bdi
