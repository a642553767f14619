#include "formats/unity/property.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/words.h"

namespace shapekit::unity {

Property::Property(Importer& importer, Origin origin, Node node, const Modifications* modifications)
    : importer_(&importer),
      origin_(origin),
      node_(node),
      modifications_(modifications == nullptr || modifications->empty() ? nullptr : modifications) {
}

Property Property::child(std::string_view step, Node node) const {
    Property next(*importer_, origin_, node);
    if (modifications_ == nullptr) return next;
    std::string path = path_.empty() ? std::string(step) : fmt::format("{}.{}", path_, step);
    const auto first = modifications_->lower_bound(path);
    if (first != modifications_->end() &&
        (first->first == path || first->first.starts_with(path + '.'))) {
        next.modifications_ = modifications_;
        next.path_ = std::move(path);
    }
    return next;
}

Property Property::either(std::string_view key, std::string_view old_key) const {
    const Property now = (*this)[key];
    const Property old = (*this)[old_key];
    const bool is_old = now.modifications_ == nullptr && (old.modifications_ != nullptr || !now);
    return is_old ? old : now;
}

const Modification* Property::modification() const {
    if (modifications_ == nullptr) return nullptr;
    const auto found = modifications_->find(path_);
    return found == modifications_->end() ? nullptr : &found->second;
}

Node Property::value() const {
    const Modification* modified = modification();
    return modified == nullptr ? node_ : modified->entry["value"];
}

Place Property::place() const {
    const Modification* modified = modification();
    return (modified == nullptr ? origin_ : modified->origin).block->place(value());
}

void Property::expected(std::string_view what) const {
    const Node given = value();
    importer_->error(
        Rule::bad_value, place(),
        fmt::format("`{}` {}must be {}", path_.empty() ? node_.name() : path_,
                    given.is_scalar() ? "is " + quote(given.text()) + ", but " : "", what));
}

std::size_t Property::size() const {
    const std::int64_t count =
        child("Array.size", {}).integer(static_cast<std::int64_t>(node_.size()));
    return static_cast<std::size_t>(std::clamp<std::int64_t>(count, 0, 1 << 30));
}

std::vector<Property> Property::items() const {
    if (node_.is_scalar() || (node_.is_map() && node_.size() > 0)) {
        expected("a list");
        return {};
    }
    const std::size_t written = node_.size();
    const std::size_t count = size();
    // A list grows by copies of its last item.
    const std::size_t item_bytes = 128 * (1 + node_.item(written - 1).size());
    if (count > written &&
        !importer_->may_unpack((count - written) * item_bytes, origin_.block->place()))
        return {};
    std::vector<Property> all;
    all.reserve(count);
    for (std::size_t i = 0; i < count; ++i)
        all.push_back(child(modifications_ == nullptr ? "" : fmt::format("Array.data[{}]", i),
                            node_.item(std::min(i, written - 1))));
    return all;
}

double Property::number(double fallback) const {
    if (!value()) return fallback;
    const std::optional<double> parsed = parse_number(text());
    if (parsed && std::isfinite(*parsed)) return *parsed;
    expected(parsed ? "finite" : "a number");
    return fallback;
}

std::int64_t Property::integer(std::int64_t fallback) const {
    if (!value()) return fallback;
    // Ids need all 64 bits, which a double has not.
    const std::string_view digits = text();
    std::int64_t whole = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), whole);
    if (error == std::errc{} && end == digits.data() + digits.size()) return whole;
    const std::optional<std::int64_t> parsed = parse_integer(digits);
    if (!parsed) expected("a whole number");
    return parsed.value_or(fallback);
}

bool Property::is_map() const { return !node_ || node_.is_map(); }

Vec2 Property::vec2(Vec2 fallback) const {
    if (!is_map() || (node_ && !(node_["x"] && node_["y"]))) expected("like {x: 1, y: 2}");
    return {(*this)["x"].number(fallback.x), (*this)["y"].number(fallback.y)};
}

Vec3 Property::vec3(Vec3 fallback) const {
    const Vec2 flat = vec2({fallback.x, fallback.y});
    return {flat.x, flat.y, (*this)["z"].number(fallback.z)};
}

Ring Property::points() const {
    Ring ring;
    for (const Property& point : items()) ring.push_back(point.vec2());
    return ring;
}

std::vector<Ring> Property::paths() const {
    std::vector<Ring> rings;
    for (const Property& path : items()) {
        if (importer_->is_stopped()) return {};
        if (Ring ring = path.points(); !ring.empty()) rings.push_back(std::move(ring));
    }
    return rings;
}

std::uint32_t Property::mask(std::uint32_t fallback) const {
    return static_cast<std::uint32_t>((*this)["m_Bits"].integer(fallback));
}

Reference Property::reference() const {
    const Modification* modified = modification();
    const Property written = modified == nullptr ? Property(*importer_, origin_, node_)
                                                 : Property(*importer_, modified->origin,
                                                            modified->entry["objectReference"]);
    if (!written.is_map()) written.expected("like {fileID: 7}");
    return {written["fileID"].integer(), written["guid"].text()};
}

const Scope* Property::scope() const {
    const Modification* modified = modification();
    return (modified == nullptr ? origin_ : modified->origin).scope;
}

}  // namespace shapekit::unity
