#include "formats/tiled/world.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <regex>

#include "base/words.h"
#include "formats/tiled/classes.h"

namespace shapekit::tiled {
namespace {

// Together these bound the time and the stack that matching takes.
constexpr std::size_t most_patterns = 100;
constexpr std::size_t longest_pattern = 1000;  ///< With its counted repeats written out.
#ifdef __GLIBCXX__
constexpr auto pattern_syntax = std::regex::ECMAScript | std::regex_constants::__polynomial;
#else
constexpr auto pattern_syntax = std::regex::ECMAScript;
#endif

/// No less than the length of the pattern with each "{m,n}" written out.
double unrolled_length(std::string_view pattern) {
    auto length = static_cast<double>(pattern.size());
    for (auto at = pattern.find('{'); at < pattern.size() && length <= longest_pattern;
         at = pattern.find('{', at + 1)) {
        double most = 1;
        for (const std::string_view bound :
             split_at(pattern.substr(at + 1, pattern.find('}', at) - at - 1), ','))
            most = std::max(most, parse_number(bound).value_or(1));
        const bool repeats_group = at > 0 && pattern.find_first_of(")}*+?", at - 1) == at - 1;
        length = repeats_group ? length * most : length + most;
    }
    return length;
}

std::optional<std::regex> compiled(const TiledElement& pattern) {
    const std::string_view text = pattern.text("regexp");
    if (unrolled_length(text) > longest_pattern) {
        pattern.error(Rule::limit, "`regexp` repeats past the limit of 1000 characters");
        return {};
    }
    try {
        std::regex regex(text.begin(), text.end(), pattern_syntax);
        if (regex.mark_count() == 2) return regex;
        pattern.refuse("regexp", "one that captures two numbers, x and y");
    } catch (const std::regex_error&) {
        pattern.refuse("regexp", "a regular expression without names, flags or back references");
    }
    return {};
}

void add_matches(const TiledElement& pattern, std::span<const std::string> names,
                 std::vector<WorldEntry>& entries) {
    const std::optional<std::regex> regex = compiled(pattern);
    if (!regex) return;
    const Affine place = Affine::translation(pattern.pair("offsetX", "offsetY")) *
                         Affine::scaling({pattern.number("multiplierX").value_or(1),
                                          pattern.number("multiplierY").value_or(1)});
    const std::size_t before = entries.size();
    for (const std::string& name : names) {
        std::smatch match;
        if (!std::regex_search(name, match, *regex)) continue;
        // As in Tiled, what is no whole number is 0.
        const auto index = [&](std::size_t i) {
            return static_cast<double>(parse_integer(match.str(i)).value_or(0));
        };
        entries.push_back({name, place({index(1), index(2)}), pattern});
    }
    if (entries.size() == before)
        pattern.warn(Rule::missing_file,
                     fmt::format("no map beside the world fits {}", quote(pattern.text("regexp"))));
}

}  // namespace

std::vector<WorldEntry> world_entries(const TiledElement& root, std::string_view file) {
    std::vector<WorldEntry> entries;
    for (const TiledElement& map : root.children(nullptr, "maps")) {
        if (map.text("fileName").empty()) {
            map.refuse("fileName", "the path of a map");
        } else {
            entries.push_back({std::string(map.text("fileName")), map.pair("x", "y"), map});
        }
    }
    const std::vector<TiledElement> patterns = root.children(nullptr, "patterns");
    if (patterns.size() > most_patterns) {
        root.error(Rule::limit, "the world has more than the limit of 100 patterns");
    } else if (!patterns.empty()) {
        const std::vector<std::string> names = files_in(
            std::filesystem::path(file).parent_path().string(), {".tmx", ".tmj", ".json", ".xml"});
        for (const TiledElement& pattern : patterns) add_matches(pattern, names, entries);
    }
    return entries;
}

}  // namespace shapekit::tiled
