#pragma once

#include <shapekit/expectations.h>
#include <shapekit/world.h>

#include <string>

// What `simulate` and `batch` both hold against a run.

namespace shapekit::tool {

/// A world stops once a state is not finite, but an event's numbers could overflow before that.
Result<void> check_finite(const World& world, const Event& event);

/// The message for an expectation that is not met.
std::string unmet_line(const ExpectationResult& result);

}  // namespace shapekit::tool
