#include "formats/import/omissions.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/words.h"

namespace shapekit {
namespace {

/// "2 tiles without shapes": the noun is the word before any that qualify it.
std::string counted_things(std::size_t count, std::string_view what) {
    std::size_t end = what.size();
    for (const std::string_view link : {" with", " of ", " that ", " in ", " on ", " from ", " ("})
        end = std::min(end, what.find(link));
    std::string noun(what.substr(0, end));
    if (noun.ends_with("dy") || noun.ends_with("ty") || noun.ends_with("ry")) {
        noun.replace(noun.size() - 1, 1, "ie");
    } else if (noun.ends_with('s') || noun.ends_with('x') || noun.ends_with("sh")) {
        noun += 'e';
    }
    return counted(count, what, fmt::format("{}s{}", noun, what.substr(end)));
}

}  // namespace

void Omissions::leave_out(std::string_view what, Place place, std::size_t count,
                          std::string_view help) {
    if (count == 0) return;
    auto& [kind, all] =
        *by_kind_.try_emplace(std::string(what), Count{0, place, std::string(help)}).first;
    all.count += count;
    if (is_by_place_)
        by_place_.try_emplace({place.file, place.offset, kind},
                              Count{count, place, std::string(help)});
}

void Omissions::pass(std::string_view what, std::size_t count) {
    if (count > 0) passed_[std::string(what)] += count;
}

void Omissions::report(Importer& importer) const {
    const auto tell = [&](std::string_view what, const Count& each) {
        importer.warn(Rule::unsupported, each.place,
                      "not carried over: " + counted_things(each.count, what), each.help);
    };
    if (is_by_place_) {
        for (const auto& [key, each] : by_place_) tell(std::get<std::string_view>(key), each);
    } else {
        for (const auto& [what, each] : by_kind_) tell(what, each);
    }
}

Fault Omissions::as_emptiness(std::size_t hollow_bodies) const {
    std::vector<std::string> held;
    std::string help;
    for (const auto& [what, each] : by_kind_) {
        held.push_back(counted_things(each.count, what));
        if (help.empty()) help = each.help;
    }
    for (const auto& [what, count] : passed_) held.push_back(counted_things(count, what));
    if (held.empty() && hollow_bodies > 0)
        held.push_back(counted_things(hollow_bodies, "body without area"));
    const std::vector<std::string_view> kinds(held.begin(), held.end());
    return {Rule::empty,
            held.empty() ? "the file has no shapes"
                         : "the file has no shape with an area; it holds " + listed(kinds, "and"),
            std::move(help)};
}

}  // namespace shapekit
