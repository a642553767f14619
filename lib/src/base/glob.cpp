#include "base/glob.h"

#include <array>
#include <locale>
#include <optional>

#include "base/unicode.h"

namespace shapekit {
namespace {

bool skip(std::string_view& text, std::string_view start) {
    if (!text.starts_with(start)) return false;
    text.remove_prefix(start.size());
    return true;
}

char32_t take(std::string_view& text, GlobSyntax syntax) {
    const Character character = syntax == GlobSyntax::names
                                    ? first_character(text)
                                    : Character{static_cast<unsigned char>(text.front())};
    text.remove_prefix(character.size);
    return character.code;
}

/// Takes a class such as `[:digit:]`, if one comes next, and tells whether `code` is in it.
std::optional<bool> take_class(std::string_view& set, char32_t code) {
    using Type = std::ctype_base;
    static constexpr auto classes =
        std::to_array<std::pair<std::string_view, Type::mask>>({{"[:alnum:]", Type::alnum},
                                                                {"[:alpha:]", Type::alpha},
                                                                {"[:blank:]", Type::blank},
                                                                {"[:cntrl:]", Type::cntrl},
                                                                {"[:digit:]", Type::digit},
                                                                {"[:graph:]", Type::graph},
                                                                {"[:lower:]", Type::lower},
                                                                {"[:print:]", Type::print},
                                                                {"[:punct:]", Type::punct},
                                                                {"[:space:]", Type::space},
                                                                {"[:upper:]", Type::upper},
                                                                {"[:xdigit:]", Type::xdigit}});
    const auto& ascii = std::use_facet<std::ctype<char>>(std::locale::classic());
    for (const auto& [name, mask] : classes) {
        if (skip(set, name)) return ascii.is(mask, static_cast<char>(code));
    }
    return std::nullopt;
}

/// Takes one character of a set. For files, `\a`, `[.a.]` and `[=a=]` all spell `a`.
char32_t take_member(std::string_view& set, GlobSyntax syntax) {
    if (syntax == GlobSyntax::names || set.size() == 1 || skip(set, "\\")) return take(set, syntax);
    const bool is_wrapped = set.size() >= 5 && (set.starts_with("[.") || set.starts_with("[=")) &&
                            set[3] == set[1] && set[4] == ']';
    const auto code = static_cast<unsigned char>(set[is_wrapped ? 2 : 0]);
    set.remove_prefix(is_wrapped ? 5 : 1);
    return code;
}

/// Takes a set, if a whole one comes next, and tells whether it matches `code`.
std::optional<bool> take_set(std::string_view& pattern, char32_t code, GlobSyntax syntax) {
    const bool for_files = syntax == GlobSyntax::files;
    std::string_view set = pattern;
    if (!skip(set, "[")) return std::nullopt;
    const bool negated = skip(set, "!") || (for_files && skip(set, "^"));
    bool found = false;
    // A `]` that comes first is a member.
    for (bool is_first = for_files || !negated; !set.empty(); is_first = false) {
        if (!is_first && skip(set, "]")) {
            pattern = set;
            return found != negated;
        }
        if (const auto in_class = for_files ? take_class(set, code) : std::nullopt) {
            found = found || *in_class;
            continue;
        }
        const char32_t low = take_member(set, syntax);
        const bool is_range = set.size() > 1 && set[1] != ']' && skip(set, "-");
        const char32_t high = is_range ? take_member(set, syntax) : low;
        found = found || (code >= low && code <= high);
    }
    return std::nullopt;
}

/// Takes one element of the pattern and one character of the text, and tells whether they agree.
bool take_match(std::string_view& pattern, std::string_view& text, GlobSyntax syntax) {
    const char32_t code = take(text, syntax);
    if (skip(pattern, "?")) return true;
    if (const std::optional<bool> in_set = take_set(pattern, code, syntax)) return *in_set;
    if (syntax == GlobSyntax::files) skip(pattern, "\\");
    return !pattern.empty() && take(pattern, syntax) == code;
}

}  // namespace

// Only the last star is ever retried, which keeps this polynomial.
bool matches_glob(std::string_view pattern, std::string_view text, GlobSyntax syntax) {
    std::optional<std::string_view> pattern_after_star;
    std::string_view text_after_star;
    while (!text.empty()) {
        if (skip(pattern, "*")) {
            pattern_after_star = pattern;
            text_after_star = text;
        } else if (!take_match(pattern, text, syntax)) {
            if (!pattern_after_star) return false;
            take(text_after_star, syntax);
            pattern = *pattern_after_star;
            text = text_after_star;
        }
    }
    return pattern.find_first_not_of('*') == std::string_view::npos;
}

}  // namespace shapekit
