#pragma once

#include <shapekit/filter.h>

#include <span>
#include <string_view>
#include <vector>

#include "formats/import/importer.h"

namespace shapekit {

/// A body, as far as deciding what it collides with goes.
struct LayeredBody {
    std::string_view name;
    Place place;
    bool is_static = false;
    std::vector<Layers> layers;  ///< Of its shapes, each once; those of solid ones come first.
    std::size_t solid = 0;       ///< How many of them those are.
};

inline constexpr Layers all_layers{~std::uint64_t{0}, ~std::uint64_t{0}};

/// Whether a pair collides in an engine with this `rule`.
bool collide_there(const Layers& a, const Layers& b, LayerRule rule);

/// A filter for each body, so that pairs collide as they do in the importer's engine. A warning
/// names those that do not. Pairs of static bodies do not count. Where a body's shapes disagree,
/// the solid ones decide against another solid body, so that the motion is right. Against a body of
/// sensors any shape is enough, so that no event is lost.
///
/// Group 1 is for what a scene adds: every body collides with it, and every static one belongs to
/// it, as do as many of the others as can. Further groups are used from 16 down.
std::vector<Filter> renumber_layers(Importer& importer, std::span<const LayeredBody> bodies);

}  // namespace shapekit
