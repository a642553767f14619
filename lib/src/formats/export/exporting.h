#pragma once

#include <shapekit/asset.h>

#include <span>
#include <string>
#include <string_view>

#include "formats/name_claims.h"
#include "geometry/affine.h"

// What the writers of other programs' formats share.

namespace shapekit {

/// From the asset's axes to those of a format whose y points down.
Affine to_y_down(const Asset& asset);

/// The shape under a `motion` that keeps lengths. A polygon has positive signed area.
Piece moved_piece(const Shape& shape, const Affine& motion = {});

/// The shortest text that reads back as `value`, and never "-0".
std::string plain_number(double value);

/// Such as "1,2 3,4", for "," `within` points and " " `between` them.
std::string coordinates(std::span<const Vec2> points, std::string_view within,
                        std::string_view between);

/// At most 60 ASCII letters, digits and single underscores between them; never empty.
std::string identifier(std::string_view name);

/// The same, but it does not start with a digit.
std::string symbol(std::string_view name);

/// Adds nothing for a count of 0.
void count_loss(Written& written, std::string_view what, std::size_t count = 1);

/// For a format that holds only geometry: counts the body's type, materials and sensors.
void count_lost_physics(Written& written, const AssetBody& body);

}  // namespace shapekit
