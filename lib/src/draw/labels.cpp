#include "draw/labels.h"

#include <algorithm>

#include "draw/symbols.h"
#include "geometry/vector.h"

namespace shapekit::draw {
namespace {

constexpr std::size_t most_labels = 1000;
constexpr double label_size = 11.5;

}  // namespace

Labeller::Labeller(const Panel& panel)
    : picture_(&panel.picture()),
      box_(padded(panel.box(), -2)),
      taken_{{{box_.max.x - 190, box_.min.y}, {box_.max.x, box_.min.y + 16}}} {}  // The scale bar.

void Labeller::reserve(Vec2 at, double radius) {
    if (taken_.size() < most_labels) taken_.push_back(padded({at, at}, radius));
}

void Labeller::keep_clear(const Bounds& body) {
    if (span_of(body) < 60 && bodies_.size() < most_labels) bodies_.push_back(body);
}

std::optional<Vec2> Labeller::claim(Vec2 size, std::span<const Vec2> middles) {
    if (taken_.size() >= most_labels) return std::nullopt;
    for (const Vec2 middle : middles) {
        const Bounds place{middle - size / 2, middle + size / 2};
        const auto meets = [&](const Bounds& other) { return overlaps(place, other); };
        if (common_part(place, box_) != place || std::ranges::any_of(taken_, meets)) continue;
        taken_.push_back(place);
        return middle;
    }
    return std::nullopt;
}

void Labeller::add(TextLine text, std::span<const Vec2> middles) {
    const auto middle = claim({text_width(text.text, text.size) + 2, text.size}, middles);
    if (!middle) return;
    text.at = *middle + Vec2{0, 0.36 * text.size};
    text.align = TextAlign::middle;
    picture_->add(std::move(text));
}

void Labeller::add_name(const std::string& name, const Bounds& piece, bool may_be_beside) {
    const Bounds shown = common_part(piece, box_);
    if (is_empty(shown)) return;
    const Vec2 middle = middle_of(shown);
    const Vec2 size = size_of(shown);
    const double width = text_width(name, label_size);
    std::vector<Vec2> places;
    if (size.x > width + 6 && size.y > label_size + 2) {
        places = {middle};
        if (size.y > 48) places.insert(places.end(), {middle + Vec2{0, 17}, middle - Vec2{0, 17}});
    }
    if (may_be_beside) {
        const Vec2 reach{(size.x + width) / 2 + 6, size.y / 2 + 11};
        const Vec2 half{width / 2, label_size / 2};
        for (const Vec2 way : {Vec2{0, -1}, {1, 0}, {-1, 0}, {0, 1}, {1, -1}, {-1, -1}}) {
            const Vec2 place = middle + Vec2{way.x * reach.x, way.y * reach.y};
            // Off to a side, it would be taken for the name of any body that is as near.
            const Bounds room = padded({place - half, place + half}, way.x == 0 ? 0 : 7);
            const auto hides = [&](const Bounds& body) {
                return body != piece && overlaps(body, room);
            };
            if (std::ranges::none_of(bodies_, hides)) places.push_back(place);
        }
    }
    add({.text = name, .size = label_size, .halo = true}, places);
}

void Labeller::add_tag(const std::string& text, Severity severity, Vec2 at, Vec2 away) {
    const Vec2 size{text_width(text, label_size) + 30, 21};
    const Bounds room{box_.min + size / 1.99, box_.max - size / 1.99};
    const Vec2 way = length(away) > 1e-3 ? away / length(away) : Vec2{0.6, -0.8};
    std::vector<Vec2> places;
    for (const double reach : {34.0, 62.0, 100.0, 150.0}) {
        for (const double turn : {0.0, 0.7, -0.7, 1.5, -1.5, 2.3, -2.3, 3.1}) {
            const Vec2 side = Rotation::of(turn)(way);
            const Vec2 place = at + Vec2{side.x * (reach + size.x / 2), side.y * reach};
            places.push_back({std::max(std::min(place.x, room.max.x), room.min.x),
                              std::max(std::min(place.y, room.max.y), room.min.y)});
        }
    }
    const Vec2 middle = claim(size, places).value_or(places.front());
    const Bounds tag{middle - size / 2, middle + size / 2};
    const Vec2 nearest{std::clamp(at.x, tag.min.x, tag.max.x),
                       std::clamp(at.y, tag.min.y, tag.max.y)};
    const PaintStyle paint{colors::paper, color_of(severity), 1.5};
    std::vector<Primitive>& primitives = picture_->primitives;
    if (!first_tag_) first_tag_ = std::ssize(primitives);
    primitives.insert(primitives.begin() + *first_tag_,
                      Polyline{{at, nearest}, {.line = paint.line, .width = paint.width}, false});
    picture_->add(Polyline{corners(tag), paint});
    add_badge(*picture_, {tag.min.x + 12, middle.y}, severity);
    picture_->add(TextLine{
        .at = {tag.min.x + 24, middle.y + 4}, .text = text, .size = label_size, .bold = true});
}

}  // namespace shapekit::draw
