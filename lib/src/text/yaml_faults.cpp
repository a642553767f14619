#include "text/yaml_faults.h"

#include <algorithm>
#include <array>
#include <optional>

namespace shapekit {
namespace {

constexpr auto npos = std::string_view::npos;

std::size_t line_start(std::string_view source, std::size_t offset) {
    return offset == 0 ? 0 : source.rfind('\n', offset - 1) + 1;
}

/// The first tab that indents something, on the lines from `from` to `to`.
std::size_t indenting_tab(std::string_view source, std::size_t from, std::size_t to) {
    for (std::size_t start = line_start(source, from); start <= to && start < source.size();) {
        const std::size_t end = std::min(source.find('\n', start), source.size());
        const std::string_view line = source.substr(start, end - start);
        const std::size_t content = line.find_first_not_of(" \t-");
        if (content != npos && line[content] != '#' && line.find('\t') < content) {
            return start + line.find('\t');
        }
        start = end + 1;
    }
    return npos;
}

/// The first quote from `from` on that has no partner on its line.
std::size_t open_quote(std::string_view source, std::size_t from) {
    for (std::size_t at = source.find_first_of("\"'", from); at != npos;) {
        const std::size_t end = source.find_first_of(source[at] == '"' ? "\"\n" : "'\n", at + 1);
        if (end == npos || source[end] == '\n') return at;
        at = source.find_first_of("\"'", end + 1);
    }
    return from;
}

/// What other tools leave in a file, if a line starts with it.
std::optional<FatalFlaw> leftover(std::string_view source) {
    const auto line_with = [&](std::string_view start) {
        const std::size_t found = source.starts_with(start.substr(1)) ? 0 : source.find(start);
        return found == 0 || found == npos ? found : found + 1;
    };
    if (const std::size_t at = line_with("\n<<<<<<< "); at != npos) {
        return FatalFlaw(Rule::syntax, at, "the file has a merge conflict", "resolve it");
    }
    if (const std::size_t at = line_with("\n```"); at != npos) {
        return FatalFlaw(Rule::syntax, at, "this is a Markdown fence", "remove the lines with ```");
    }
    return std::nullopt;
}

/// A key without its colon runs on into the next line, which is where yaml-cpp stops.
std::size_t line_without_colon(std::string_view source, std::size_t next) {
    const std::size_t end = line_start(source, next);
    if (end == 0) return npos;
    const std::size_t start = line_start(source, end - 1);
    const std::string_view line = source.substr(start, end - 1 - start);
    const std::size_t content = line.find_first_not_of(" -");
    if (content == npos || line[content] == '#' || line.ends_with(':')) return npos;
    return line.find(": ") == npos ? start + content : npos;
}

/// The colon of a key such as `size:[1, 2]`, if the line that holds `offset` starts with one.
std::size_t colon_without_space(std::string_view source, std::size_t offset) {
    const std::size_t key = source.find_first_not_of(" -", line_start(source, offset));
    const std::size_t colon =
        source.find_first_not_of("abcdefghijklmnopqrstuvwxyz_0123456789", key);
    if (colon == key || colon == npos || source[colon] != ':') return npos;
    return source.substr(colon + 1, 1).find_first_not_of(" \t\n") == npos ? npos : colon;
}

struct Rewording {
    std::string_view original;  ///< How yaml-cpp's message starts.
    std::string_view message;
    std::string_view help;
};

constexpr std::string_view indent_help = "line up the keys of a map, and the dashes of a list";
constexpr auto rewordings = std::to_array<Rewording>({
    {"end of map flow", "a `,` or a closing `}` is missing", "look here and on the line above"},
    {"end of sequence flow", "a `,` or a closing `]` is missing",
     "look here and on the line above"},
    {"end of map", "this does not line up with the keys above it", indent_help},
    {"end of sequence", "this does not line up with the list above it", indent_help},
    {"illegal block entry", "a list item cannot start here",
     "start each `- ` on a line of its own, and close the brackets above it"},
    {"illegal map value", "a key cannot start here",
     "check this line's indentation, and quote text that holds `: `"},
    {"illegal flow end", "this bracket closes nothing that is open", "match it with `[` or `{`"},
    {"the referenced anchor", "this alias names no anchor above it",
     "mark a value with `&name` first, or quote text that starts with `*`"},
    {"alias not found", "a `*` starts an alias in YAML", "quote it, as in \"*\""},
    {"unknown escape", "a backslash in double quotes starts no known escape",
     "write `/` in paths, or use single quotes"},
});

}  // namespace

void refuse_no_break_spaces(std::string_view source) {
    constexpr std::string_view no_break = "\xC2\xA0";
    for (std::size_t at = source.find(no_break); at != npos;) {
        const std::size_t start = line_start(source, at);
        const std::string_view before = source.substr(start, at - start);
        const bool separates =
            before.empty() || std::string_view{" :,-[{"}.find(before.back()) != npos;
        if (separates && before.find_first_of("\"'#") == npos) {
            throw FatalFlaw(Rule::syntax, at,
                            "this is a no-break space (U+00A0), which YAML takes for a letter",
                            "type ordinary spaces in place of all of them");
        }
        at = source.find(no_break, source.find('\n', at));
    }
}

FatalFlaw explain_yaml_error(const std::string& message, std::size_t offset,
                             std::string_view source, std::size_t last_node) {
    offset = std::min(offset, source.size());
    if (message == "illegal EOF in scalar") {
        return {Rule::syntax, open_quote(source, last_node), "this quote is never closed"};
    }
    if (const std::size_t tab = indenting_tab(source, offset, offset); tab != npos) {
        return {Rule::syntax, tab, "YAML cannot be indented with tabs", "indent with spaces"};
    }
    if (std::optional<FatalFlaw> found = leftover(source)) return *std::move(found);
    const std::size_t keyless =
        message == "illegal map value" ? line_without_colon(source, offset) : npos;
    if (const std::size_t colon = colon_without_space(source, std::min(keyless, offset));
        colon != npos) {
        return {Rule::syntax, colon, "a space is missing after this colon", "write `key: value`"};
    }
    if (keyless != npos) {
        return {Rule::syntax, keyless, "this line has no key",
                "follow a key with a colon and a space"};
    }
    for (const Rewording& rewording : rewordings) {
        if (!message.starts_with(rewording.original)) continue;
        return {Rule::syntax, offset, std::string{rewording.message}, std::string{rewording.help}};
    }
    return {Rule::syntax, offset, "not valid YAML: " + message};
}

}  // namespace shapekit
