#pragma once

#include <span>
#include <string>

namespace shapekit::tool {

/// For the shells' completion scripts: the commands, flags or choices that begin with the last of
/// `words`, which are a command line so far. One a line, with any description after a tab.
std::string completions(std::span<const std::string> words);

}  // namespace shapekit::tool
