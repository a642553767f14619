#pragma once

#include <shapekit/world.h>

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "draw/picture.h"

// The values in the playback page's data. Lengths are in whole `quantum`s.

namespace shapekit::draw {

/// A JSON list of what `text_of` gives for each item.
template <class Items, class TextOf>
std::string json_list(const Items& items, TextOf text_of) {
    std::string text = "[";
    for (const auto& item : items) {
        if (text.size() > 1) text += ',';
        text += text_of(item);
    }
    return text + ']';
}

/// "x,y", without brackets.
std::string point_json(Vec2 point, double quantum);
std::string points_json(std::span<const Vec2> points, double quantum);

std::string color_json(Color color);
std::string style_json(std::string_view name, const PaintStyle& paint);

/// Cut to `most` characters, and then its number if it has one.
std::string name_json(std::string_view name, std::size_t most = 48);

/// A body's place in `shown`, which ascends, or else the name of a body, a particle or the terrain.
std::string side_json(const World& world, std::span<const BodyId> shown, BodyId id,
                      std::uint64_t particle = 0);

}  // namespace shapekit::draw
