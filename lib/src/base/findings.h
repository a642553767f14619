#pragma once

#include <shapekit/result.h>
#include <shapekit/text.h>

#include <string>

namespace shapekit {

/// An error without an excerpt. `Source::finding` makes one with it.
Finding error_at(Rule rule, Location location, std::string message, std::string help = {});

bool has_errors(const Findings& findings);

/// By file, line and column; findings at one place keep their order.
void sort_by_position(Findings& findings);

/// Moves `more` to the end of `findings`.
void append(Findings& findings, Findings more);

inline Error bad_argument(std::string message) {
    return {Errc::invalid_argument, std::move(message)};
}

/// An `Errc::invalid_input` whose message is that of the first error among the findings.
Error failure(Findings findings);
Error failure(Finding finding);

}  // namespace shapekit
