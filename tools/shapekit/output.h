#pragma once

#include <shapekit/result.h>

#include <string>
#include <string_view>
#include <system_error>

#include "command.h"
#include "platform.h"

// All that the tool prints goes through here: results to stdout, the rest to stderr.

namespace shapekit::tool {

/// Thrown when stdout takes no more. main() ends quietly for a closed pipe, else with exit 2.
class OutputFailed : public std::system_error {
public:
    using std::system_error::system_error;

    bool pipe_closed() const { return code() == std::errc::broken_pipe; }
};

/// Writes to stdout, buffered. These throw `OutputFailed`.
void print(std::string_view text);
void flush_output();

/// Whoever reads stdout. A closed pipe, or a write that an interrupt has cut short, ends the
/// printing quietly, so that a command still reaches its verdict.
class Listener {
public:
    void tell(const auto& print_part) {
        try {
            if (!is_gone_) print_part();
        } catch (const OutputFailed& error) {
            if (!error.pipe_closed() && !is_interrupted()) throw;
            is_gone_ = true;
        }
    }

    bool is_gone() const { return is_gone_; }

private:
    bool is_gone_ = false;
};

enum class Stream : std::uint8_t { out, err };
enum class TextStyle : std::uint8_t { bold, red, yellow, green, cyan };

/// `text`, coloured if `stream` is a terminal and NO_COLOR is not set.
std::string styled(std::string_view text, TextStyle style, Stream stream = Stream::out);

/// `text` as whole lines within 80 columns, if it starts at column `indent` as the later ones do.
std::string wrapped(std::string_view text, std::size_t indent = 0);

/// Whether `stream` is a terminal on which a line can be drawn again.
bool can_redraw(Stream stream);

/// A finding for people: its heading, the line, a caret and what to do.
std::string finding_text(const Finding& finding, Stream stream);

/// These print to stderr.
void report(const Findings& findings);
void warn(std::string_view message);
void note(std::string_view message);

/// Prints the error's findings, or else its message, and gives the exit code for it.
Exit fail(const Error& error);

/// Prints what is wrong with the command line, and gives `Exit::cannot_run`.
Exit usage_error(std::string_view message, std::string_view help = {});

}  // namespace shapekit::tool
