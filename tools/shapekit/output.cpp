#include "output.h"

#include <shapekit/text.h>

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>

namespace shapekit::tool {
namespace {

bool wants_colour(Stream stream) {
    const char* no_colour = std::getenv("NO_COLOR");
    return (no_colour == nullptr || *no_colour == '\0') && can_redraw(stream);
}

/// Why stdout first failed, or 0. By the time that is reported, `errno` may have changed.
int stdout_error(bool has_just_failed) {
    static int first = 0;
    if (has_just_failed && first == 0) first = stream_error();
    return first;
}

void print_error(std::string_view text) {
    // Keeps the order where both go to one place; a failure is reported later.
    stdout_error(std::fflush(stdout) != 0);
    write_to(stderr, text);
}

std::string label(Severity severity, Stream stream) {
    return severity == Severity::error ? styled("error:", TextStyle::red, stream)
                                       : styled("warning:", TextStyle::yellow, stream);
}

std::string help_line(std::string_view help, Stream stream) {
    if (help.empty()) return {};
    return fmt::format("  {} {}\n", styled("help:", TextStyle::cyan, stream), terminal_text(help));
}

void print_message(Severity severity, std::string_view message, std::string_view help = {}) {
    print_error(fmt::format("shapekit: {} {}\n{}", label(severity, Stream::err),
                            terminal_text(message), help_line(help, Stream::err)));
}

}  // namespace

void print(std::string_view text) {
    if (!text.empty() && !write_to(stdout, text))
        throw OutputFailed(stdout_error(true), std::generic_category());
}

void flush_output() {
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
        throw OutputFailed(stdout_error(true), std::generic_category());
}

std::string wrapped(std::string_view text, std::size_t indent) {
    const std::size_t width = 79 - indent;
    std::string lines;
    while (text.size() > width) {
        const std::size_t space = text.rfind(' ', width);
        if (space == std::string_view::npos) break;
        lines += fmt::format("{}\n{:{}}", text.substr(0, space), "", indent);
        text.remove_prefix(space + 1);
    }
    return lines + fmt::format("{}\n", text);
}

bool can_redraw(Stream stream) {
    const char* terminal = std::getenv("TERM");
    if (terminal != nullptr && std::string_view(terminal) == "dumb") return false;
    return is_terminal(stream == Stream::out ? stdout : stderr);
}

std::string styled(std::string_view text, TextStyle style, Stream stream) {
    static const std::array colour{wants_colour(Stream::out), wants_colour(Stream::err)};
    constexpr std::array codes{"1", "1;31", "1;33", "32", "36"};
    if (!colour.at(static_cast<std::size_t>(stream))) return std::string(text);
    return fmt::format("\x1b[{}m{}\x1b[0m", codes.at(static_cast<std::size_t>(style)), text);
}

std::string finding_text(const Finding& finding, Stream stream) {
    const std::string place = terminal_text(to_string(finding.location));
    std::string text = fmt::format(
        "{}: {} {} [{}]\n", styled(place.empty() ? "shapekit" : place, TextStyle::bold, stream),
        label(finding.severity, stream), terminal_text(finding.message), name(finding.rule));
    if (!finding.excerpt.empty()) {
        text += fmt::format("  {}\n  {}{}\n", terminal_text(finding.excerpt),
                            std::string(finding.caret, ' '), styled("^", TextStyle::green, stream));
    }
    return text + help_line(finding.help, stream);
}

void report(const Findings& findings) {
    for (const Finding& finding : findings) print_error(finding_text(finding, Stream::err));
}

void warn(std::string_view message) { print_message(Severity::warning, message); }

void note(std::string_view message) { print_error(terminal_text(message) + "\n"); }

Exit fail(const Error& error) {
    report(error.findings);
    if (std::ranges::count(error.findings, Severity::error, &Finding::severity) == 0)
        print_message(Severity::error, error.message);
    const bool at_fault = error.code == Errc::invalid_input || error.code == Errc::diverged;
    return at_fault ? Exit::at_fault : Exit::cannot_run;
}

Exit usage_error(std::string_view message, std::string_view help) {
    print_message(Severity::error, message, help);
    return Exit::cannot_run;
}

}  // namespace shapekit::tool
