#pragma once

#include "hamlet/client/turn.h"
#include "native/minds/mind.h"

// A turn, as client/python/hamlet/minds/_turn.py writes and reads it. Attributes are lists of
// pairs, which keep their order.
namespace hamlet::native {

/// It asks for no loss, since Python's driver has applied that.
Welcome welcome_from(const Json& fields);
Batch batch_from(const Json& fields);
Json reply_json(const Reply& reply);

}  // namespace hamlet::native
