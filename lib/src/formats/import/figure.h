#pragma once

#include <shapekit/asset.h>
#include <shapekit/decompose.h>

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "formats/import/physics.h"
#include "formats/provenance.h"
#include "geometry/affine.h"

// Shapes as other tools draw them. An `Importer` makes valid convex shapes of them.

namespace shapekit {

/// Stays a circle if it is one after its transform.
struct Ellipse {
    Vec2 center;
    Vec2 radii;
};

/// Stays a box unless its transform shears it.
struct Rectangle {
    Vec2 center;
    Vec2 size;
};

/// A rectangle whose short sides are half circles. `size` includes them.
struct Capsule {
    Vec2 center;
    Vec2 size;
};

/// A Bezier curve from where the path has got to.
struct CubicTo {
    Vec2 first;
    Vec2 second;
    Vec2 end;
};

/// The points `center + u cos t + v sin t`, as t goes from `start` through `sweep` radians, where
/// it reaches `end`.
struct ArcTo {
    Vec2 center;
    Vec2 u;
    Vec2 v;
    double start = 0;
    double sweep = 0;
    Vec2 end;
};

/// A chain of straight lines, each given by its end, and curves.
struct Contour {
    Vec2 start;
    std::vector<std::variant<Vec2, CubicTo, ArcTo>> steps;
    bool closed = false;  ///< Matters to a `Stroke` only: a `Fill` closes every contour.
};

/// `points`, which are not empty, joined by straight lines.
Contour contour_of(const Ring& points, bool closed = true);

enum class FillRule : std::uint8_t {
    unstated,  ///< Even-odd; a contour that crosses itself is then a finding.
    even_odd,
    nonzero,
};

/// The region that contours enclose, holes and islands included.
struct Fill {
    std::vector<Contour> contours;
    FillRule rule = FillRule::unstated;
};

Fill fill_of(std::span<const Ring> rings, FillRule rule = FillRule::unstated);

/// Lines without area. `ImportOptions::thickness` makes boxes of them. Without it they are thin,
/// weightless boxes in a level, and an asset leaves them out and counts them.
struct Stroke {
    std::vector<Contour> contours;
};

/// All that lies behind a line: in a level a vast, weightless box. An asset leaves it out and
/// counts it as an "endless boundary".
struct HalfPlane {
    Vec2 point;
    Vec2 normal;  ///< Out of the solid; any length but 0.
};

using Form = std::variant<Ellipse, Rectangle, Capsule, Fill, Stroke, HalfPlane>;

struct Figure {
    Form form;
    Affine transform;   ///< Into the body's frame, in the file's own units and axes.
    Material material;  ///< Its vectors are in the body's frame: `transform` does not turn them.
    Place place;
    std::string label;  ///< What findings call it, such as "object 12 'door'"; may be empty.
    std::optional<Layers> layers;  ///< Unset: its body's.
};

}  // namespace shapekit
