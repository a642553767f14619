#include "base/name_pattern.h"

#include "base/unicode.h"

namespace shapekit {
namespace {

constexpr auto npos = std::string_view::npos;

char32_t take(std::string_view& text) {
    const Character character = first_character(text);
    text.remove_prefix(character.size);
    return character.code;
}

/// `set` is what stands between the brackets.
bool is_in_set(std::string_view set, char32_t code) {
    const bool negated = set.starts_with('!');
    if (negated) set.remove_prefix(1);
    while (!set.empty()) {
        const char32_t low = take(set);
        char32_t high = low;
        if (set.size() > 1 && set.starts_with('-')) {
            set.remove_prefix(1);
            high = take(set);
        }
        if (code >= low && code <= high) return !negated;
    }
    return negated;
}

/// Takes one element of the pattern and one character of the name, and tells whether they agree.
bool take_match(std::string_view& pattern, std::string_view& name) {
    const char32_t code = take(name);
    const std::size_t close = pattern.starts_with('[') ? pattern.find(']', 2) : npos;
    if (close == npos) {
        const char32_t wanted = take(pattern);
        return wanted == '?' || wanted == code;
    }
    const std::string_view set = pattern.substr(1, close - 1);
    pattern.remove_prefix(close + 1);
    return is_in_set(set, code);
}

/// Only the last star is ever retried, which keeps this polynomial.
bool matches_whole(std::string_view pattern, std::string_view name) {
    bool has_star = false;
    std::string_view pattern_after_star;
    std::string_view name_after_star;
    while (!name.empty()) {
        if (pattern.starts_with('*')) {
            pattern.remove_prefix(1);
            has_star = true;
            pattern_after_star = pattern;
            name_after_star = name;
        } else if (pattern.empty() || !take_match(pattern, name)) {
            if (!has_star) return false;
            take(name_after_star);
            pattern = pattern_after_star;
            name = name_after_star;
        }
    }
    return pattern.find_first_not_of('*') == npos;
}

}  // namespace

bool has_wildcards(std::string_view pattern) { return pattern.find_first_of("*?[") != npos; }

bool matches_name(std::string_view pattern, std::string_view name) {
    if (pattern == name || matches_whole(pattern, name)) return true;
    const std::string_view stem = stem_of(name);
    return stem.size() < name.size() && (pattern == stem || matches_whole(pattern, stem));
}

bool could_match_copies(std::string_view pattern, std::string_view stem) {
    return matches_name(pattern, stem) || matches_name(pattern.substr(0, pattern.rfind('#')), stem);
}

std::string_view stem_of(std::string_view name) {
    const std::size_t last = name.find_last_not_of("0123456789");
    const bool is_numbered = last != npos && last + 1 < name.size() && name[last] == '#';
    return is_numbered ? name.substr(0, last) : name;
}

}  // namespace shapekit
