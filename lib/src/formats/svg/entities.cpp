#include "formats/svg/entities.h"

#include "base/limits.h"
#include "base/words.h"
#include "formats/svg/scanner.h"

namespace shapekit::svg {
namespace {

/// The name in the reference that starts at `at`, or nothing.
std::string_view referred_name(std::string_view text, std::size_t at) {
    const std::size_t end = text.find_first_of("&;", at + 1);
    if (end == std::string_view::npos || text[end] != ';') return {};
    return text.substr(at + 1, end - at - 1);
}

}  // namespace

Entities::Entities(Importer& importer, std::string_view prolog) : importer_(importer) {
    constexpr std::string_view keyword = "ENTITY";
    for (skip_past(prolog, "<!"); !prolog.empty(); skip_past(prolog, "<!")) {
        if (prolog.starts_with("--")) skip_past(prolog, "-->");
        if (!prolog.starts_with(keyword)) continue;
        prolog = Scanner(prolog.substr(keyword.size())).rest();
        const std::string_view name = take_until(prolog, white_space);
        prolog = Scanner(prolog).rest();
        if (name.empty() || !(prolog.starts_with('"') || prolog.starts_with('\''))) continue;
        const std::string_view value = prolog.substr(1, prolog.find(prolog.front(), 1) - 1);
        entities_.try_emplace(name, Entity{value});
        prolog.remove_prefix(value.size() + 1);
    }
}

bool Entities::occur_in(std::string_view text) const {
    if (entities_.empty()) return false;
    for (std::size_t at = text.find('&'); at < text.size(); at = text.find('&', at + 1)) {
        if (entities_.contains(referred_name(text, at))) return true;
    }
    return false;
}

std::string Entities::expand(std::string_view text, Place place, std::size_t depth) {
    std::string out;
    for (std::size_t at = 0; at < text.size() && !importer_.is_stopped(); ++at) {
        const auto found =
            text[at] == '&' ? entities_.find(referred_name(text, at)) : entities_.end();
        if (found == entities_.end()) {
            out += text[at];
            continue;
        }
        const std::string& value = value_of(found->second, place, depth);
        if (importer_.may_unpack(value.size(), place)) out += value;
        at += found->first.size() + 1;
    }
    return out;
}

const std::string& Entities::value_of(Entity& entity, Place place, std::size_t depth) {
    if (entity.state == Entity::reading) {
        importer_.error(Rule::bad_value, place, "an entity is defined in terms of itself");
    } else if (entity.state == Entity::unread && depth == limits::nesting) {
        importer_.error(Rule::limit, place, "entities pass the limit of 128 on nesting");
    } else if (entity.state == Entity::unread) {
        entity.state = Entity::reading;
        entity.value = expand(entity.written, place, depth + 1);
    }
    entity.state = Entity::read;
    return entity.value;
}

}  // namespace shapekit::svg
