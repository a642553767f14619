#pragma once

#include <array>
#include <map>
#include <set>
#include <tuple>
#include <vector>

#include "formats/tiled/model.h"

namespace shapekit::tiled {

/// Whether an object is a shape or a line, and not a mere mark.
bool is_drawn(const Object& object);

/// Cuts the selected shapes of tiles and objects, once for each way that they are drawn.
/// A cut is valid until the next call.
class TileCutter {
public:
    TileCutter(Importer& importer, const Selection& selection, const Grid& grid)
        : importer_(importer), selection_(selection), grid_(grid) {}

    // `traits` are those of the use of the tile, with all that it inherits.

    /// From the cell's corner.
    const Cut& cell(const Stamp& stamp, const Traits& traits);

    /// From the top left of the image.
    const Cut& image(const Stamp& stamp, const Traits& traits);

    /// From the object's position, before it is turned.
    const Cut& object(const Object& object, const Traits& traits);

private:
    /// `whole` is what a tile without shapes is when it is selected.
    const Cut& tile(const Stamp& stamp, const Affine& transform, const Traits& traits,
                    Figure whole);
    const Cut& tile_object(const Object& object, const Traits& traits);

    Importer& importer_;
    const Selection& selection_;
    Grid grid_;
    /// By the tile, its transform, and which of its objects are taken.
    std::map<std::tuple<const Tile*, std::array<double, 6>, std::vector<bool>>, Cut> tiles_;
    std::map<const Ring*, Cut> shared_;  ///< The polygons of templates.
    std::set<const Tile*> animated_;     ///< Those that have been counted.
    Cut last_;
    Cut nothing_;
};

}  // namespace shapekit::tiled
