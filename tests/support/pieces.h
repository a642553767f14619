#pragma once

#include <shapekit/compound.h>

namespace shapekit::test {

inline Piece circle(double radius, Vec2 center = {}) {
    return {.center = center, .radius = radius};
}

inline Piece box(double width, double height, Vec2 center = {}) {
    const double x = width / 2;
    const double y = height / 2;
    return {
        {center + Vec2{-x, -y}, center + Vec2{x, -y}, center + Vec2{x, y}, center + Vec2{-x, y}}};
}

inline Compound compound(std::vector<Piece> pieces) {
    return *Compound::from_pieces(std::move(pieces));
}

}  // namespace shapekit::test
