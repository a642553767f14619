#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "options.h"

namespace shapekit::tool {

enum class Exit : std::uint8_t {
    done = 0,
    at_fault = 1,    ///< The input has an error, or an expectation was not met.
    cannot_run = 2,  ///< Usage, a file named on the command line, or a failed write.
};

struct About {
    std::string_view name;
    std::string_view summary;                ///< One line, without a full stop.
    std::vector<std::string_view> examples;  ///< Whole command lines, for the end of `--help`.
    std::vector<std::pair<std::string_view, std::string>> formats;  ///< Listed by `--help`.
};

/// A subcommand. Its members hold what the options parse into.
class Command {
public:
    virtual ~Command() = default;

    virtual About about() const = 0;
    virtual void describe(Options& options) = 0;
    virtual Exit run() = 0;
};

/// Every subcommand, in the order of `--help`.
std::vector<std::unique_ptr<Command>> all_commands();

}  // namespace shapekit::tool
