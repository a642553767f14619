// The one file that knows CLI11: commands describe their options as data.

#include <shapekit/text.h>

#include <fmt/core.h>
#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "command.h"
#include "inputs.h"
#include "output.h"
#include "platform.h"

namespace shapekit::tool {
namespace {

/// In the order of `--help`.
Commands all_commands() {
    Commands commands;
    for (const auto make : {validate_command, diff_command, convert_command, collide_command,
                            info_command, simulate_command, batch_command, report_command,
                            reach_command, render_command, explain_command})
        commands.push_back(make());
    return commands;
}

constexpr std::string_view summary = "Validate, convert, collide and simulate 2D collision shapes";

std::string help_row(std::string_view left, std::string_view right) {
    constexpr std::size_t width = 24;
    const std::string lines = wrapped(right, 2 + width);
    if (left.size() >= width) return fmt::format("  {}\n  {:{}}{}", left, "", width, lines);
    return fmt::format("  {:{}}{}", left, width, lines);
}

std::string heading(std::string_view text) { return "\n" + styled(text, TextStyle::bold) + "\n"; }

std::string overview(const Commands& commands) {
    std::string list;
    std::string examples;
    for (const auto& command : commands) {
        const About about = command->about();
        list += help_row(about.name, about.summary);
        examples += fmt::format("  {}\n", about.examples.front());
    }
    return fmt::format("{}\n\nUsage: shapekit COMMAND [OPTIONS]\n", summary) +
           heading("Commands:") + list + heading("Options:") +
           help_row("-h, --help", "Show this, or after a command its own help") +
           help_row("--version", "Show the version") + heading("Examples:") + examples;
}

std::string command_help(const About& about, const Options& options) {
    std::string usage;
    std::string arguments;
    std::string flags;
    for (const Option& option : options.all()) {
        std::string left = option.names;
        if (const std::size_t comma = left.find(','); comma != std::string::npos)
            left.insert(comma + 1, 1, ' ');
        if (!option.placeholder.empty()) left += " " + option.placeholder;
        if (option.is_positional()) {
            left += option.repeats ? "..." : "";
            usage += option.required ? " " + left : " [" + left + "]";
        } else if (option.required) {
            usage +=
                fmt::format(" {} {}", left.substr(0, left.find_first_of(", ")), option.placeholder);
        }
        (option.is_positional() ? arguments : flags) += help_row(left, option.help);
    }
    std::string text =
        fmt::format("{}\n\nUsage: shapekit {}{} [OPTIONS]\n", about.summary, about.name, usage);
    if (!arguments.empty()) text += heading("Arguments:") + arguments;
    text += heading("Options:") + flags + help_row("-h, --help", "Show this");
    if (!about.formats.empty()) text += heading("Formats:");
    for (const auto& [name, what] : about.formats) text += help_row(name, what);
    text += heading("Examples:");
    for (const std::string_view example : about.examples) text += fmt::format("  {}\n", example);
    return text;
}

void add_option(CLI::App& app, const Option& option) {
    const auto take = [&option](const CLI::results_t& values) {
        for (const std::string& value : values) {
            if (const std::string fault = option.take(value); !fault.empty())
                throw CLI::ValidationError(std::string(option.long_name()), fault);
        }
        return true;
    };
    if (!option.is_positional() && option.placeholder.empty()) {
        app.add_flag_callback(option.names, [&option] { option.take({}); })
            ->disable_flag_override();
        return;
    }
    CLI::Option* added = app.add_option(option.names, take, "")->required(option.required);
    added->multi_option_policy(option.repeats ? CLI::MultiOptionPolicy::TakeAll
                                              : CLI::MultiOptionPolicy::TakeLast);
    if (option.repeats && option.is_positional()) added->expected(1, -1)->allow_extra_args();
}

/// Reports the first word that no option took, if there is one.
std::optional<Exit> refuse_extras(const CLI::App& app, const Options& options,
                                  const std::string& see_help) {
    for (const std::string& extra : app.remaining()) {
        if (extra == "--") continue;
        if (!extra.starts_with('-') || extra == "-")
            return usage_error(fmt::format("unexpected argument {}", quote(extra)), see_help);
        std::vector<std::string_view> names{"--help"};
        for (const Option& option : options.all()) {
            if (!option.is_positional()) names.push_back(option.long_name());
        }
        for (std::string_view& name : names) name.remove_prefix(name.find_first_not_of('-'));
        const std::string flag = extra.substr(0, extra.find('='));
        const std::string_view match =
            nearest(flag.substr(std::min(flag.find_first_not_of('-'), flag.size())), names);
        return usage_error(fmt::format("unknown option {}", quote(flag)),
                           match.empty() ? see_help : fmt::format("did you mean '--{}'?", match));
    }
    return std::nullopt;
}

Exit run_command(Command& command, std::span<const std::string> words) {
    const About about = command.about();
    const std::string see_help = fmt::format("see 'shapekit {} --help'", about.name);
    Options options;
    command.describe(options);
    CLI::App app;
    app.allow_extras();
    app.allow_windows_style_options(false);  // "/levels" is a path.
    for (const Option& option : options.all()) add_option(app, option);
    try {
        app.parse(std::vector<std::string>(words.rbegin(), words.rend()));
    } catch (const CLI::CallForHelp&) {
        print(command_help(about, options));
        return Exit::done;
    } catch (const CLI::ParseError& error) {
        const std::optional<Exit> refused = refuse_extras(app, options, see_help);
        return refused ? *refused : usage_error(error.what(), see_help);
    }
    if (const std::optional<Exit> refused = refuse_extras(app, options, see_help)) return *refused;
    if (const Result<Simd> simd = simd_from_environment(); !simd) return fail(simd.error());
    return command.run();
}

Exit run(std::vector<std::string> words) {
    const Commands commands = all_commands();
    if (words.empty()) return usage_error("no command was given", "see 'shapekit --help'");
    if (words.size() > 1 && words[0] == "help") words = {words[1], "--help"};
    const std::string& first = words[0];
    if (first == "--help" || first == "-h" || first == "help") {
        print(overview(commands));
        return Exit::done;
    }
    if (first == "__complete") {
        print(completions(commands, std::span(words).subspan(1)));
        return Exit::done;
    }
    if (first == "--version") {
        print("shapekit " SHAPEKIT_VERSION "\n");
        return Exit::done;
    }
    std::vector<std::string_view> names;
    for (const auto& command : commands) {
        names.push_back(command->about().name);
        if (names.back() == first) return run_command(*command, std::span(words).subspan(1));
    }
    if (first.starts_with('-')) {
        const std::string_view match =
            nearest(first, std::array<std::string_view, 2>{"--help", "--version"});
        return usage_error(fmt::format("unknown option {}", quote(first)),
                           match.empty() ? "options come after the command; see 'shapekit --help'"
                                         : fmt::format("did you mean '{}'?", match));
    }
    return usage_error(fmt::format("unknown command {}", quote(first)), suggestion(first, names));
}

Exit run_to_the_end(std::span<char*> arguments) {
    Exit exit = Exit::done;
    try {
        exit = run({arguments.begin(), arguments.end()});
        flush_output();
        return exit;
    } catch (const OutputFailed& error) {
        if (error.pipe_closed()) return exit;
        return fail({Errc::io, "cannot write to stdout: " + error.code().message()});
    } catch (const std::bad_alloc&) {
        return fail({Errc::io, "out of memory"});
    } catch (const std::exception& error) {
        return fail({Errc::io, error.what()});
    }
}

}  // namespace
}  // namespace shapekit::tool

int main(int argc, char** argv) {
    shapekit::tool::prepare_process();
    const std::span<char*> arguments(argv, static_cast<std::size_t>(argc));
    return static_cast<int>(shapekit::tool::run_to_the_end(arguments.subspan(argc > 0 ? 1 : 0)));
}
