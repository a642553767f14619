#include "base/name_pattern.h"

#include "base/glob.h"

namespace shapekit {
namespace {

constexpr auto npos = std::string_view::npos;

bool matches_whole(std::string_view pattern, std::string_view name) {
    return pattern == name || matches_glob(pattern, name, GlobSyntax::names);
}

}  // namespace

bool has_wildcards(std::string_view pattern) { return pattern.find_first_of("*?[") != npos; }

bool matches_name(std::string_view pattern, std::string_view name) {
    if (matches_whole(pattern, name)) return true;
    const std::string_view stem = stem_of(name);
    return stem.size() < name.size() && matches_whole(pattern, stem);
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
