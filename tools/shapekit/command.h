#pragma once

#include <cstdint>
#include <memory>
#include <span>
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

// Each is defined in the file of its name.
std::unique_ptr<Command> validate_command();
std::unique_ptr<Command> collide_command();
std::unique_ptr<Command> convert_command();
std::unique_ptr<Command> info_command();
std::unique_ptr<Command> explain_command();
std::unique_ptr<Command> simulate_command();
std::unique_ptr<Command> render_command();
std::unique_ptr<Command> batch_command();
std::unique_ptr<Command> report_command();
std::unique_ptr<Command> diff_command();
std::unique_ptr<Command> reach_command();

using Commands = std::vector<std::unique_ptr<Command>>;

/// For the shells' completion scripts: the commands, flags or choices that begin with the last of
/// `words`, which are a command line so far. One a line, with any description after a tab.
std::string completions(const Commands& commands, std::span<const std::string> words);

}  // namespace shapekit::tool
