#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "formats/png.h"
#include "formats/unity/property.h"

namespace shapekit::unity {

/// In pixels, with y up.
struct Sprite {
    std::string_view name;
    Vec2 corner;  ///< Its bottom left, from that of the sheet.
    Vec2 size;
    Vec2 pivot;               ///< From `corner`, as a part of `size`.
    std::vector<Ring> shape;  ///< Its custom physics shape, from its centre.
    Place place;
};

/// The sprites that an image's `.meta` file describes.
class SpriteSheet {
public:
    SpriteSheet(Importer& importer, const ImportedFile& meta);

    const std::vector<Sprite>& sprites() const { return sprites_; }

    /// The sprite with this `fileID`, or null.
    const Sprite* find(std::int64_t id) const;

    /// The outline that a collider takes from the sprite, in units from its pivot.
    std::vector<Ring> outline(const Sprite& sprite);

private:
    const AlphaMask* image();
    std::vector<Ring> trace_pixels(const Sprite& sprite);
    void number_by_name(const Property& texture);

    Importer& importer_;
    ImportedFile meta_;
    Block block_;
    std::vector<Sprite> sprites_;
    std::map<std::int64_t, std::size_t> positions_;  ///< By id.
    double pixels_per_unit_ = 100;
    bool has_fallback_ = true;
    std::optional<AlphaMask> image_;  ///< Without pixels if it cannot be read.
};

/// Adds a body for each sprite of a `.meta` file that has a physics shape.
void add_sprites(Importer& importer, const ImportedFile& meta);

}  // namespace shapekit::unity
