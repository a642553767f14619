#pragma once

#include <shapekit/asset.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

// The names that the `.shape` format's documentation uses, as a thin layer over `load_file`.

// NOLINTBEGIN(readability-identifier-naming): these names are the documentation's.
namespace shapekit::classic {

inline constexpr int PSHAPE_POLY_MAX_VERTS = default_max_vertices;

/// A set of sixteen groups. Group n is bit n - 1.
using CollisionGroup = std::uint16_t;

inline constexpr CollisionGroup CG_GROUP1 = 0x0001;
inline constexpr CollisionGroup CG_GROUP2 = 0x0002;
inline constexpr CollisionGroup CG_GROUP3 = 0x0004;
inline constexpr CollisionGroup CG_GROUP4 = 0x0008;
inline constexpr CollisionGroup CG_GROUP5 = 0x0010;
inline constexpr CollisionGroup CG_GROUP6 = 0x0020;
inline constexpr CollisionGroup CG_GROUP7 = 0x0040;
inline constexpr CollisionGroup CG_GROUP8 = 0x0080;
inline constexpr CollisionGroup CG_GROUP9 = 0x0100;
inline constexpr CollisionGroup CG_GROUP10 = 0x0200;
inline constexpr CollisionGroup CG_GROUP11 = 0x0400;
inline constexpr CollisionGroup CG_GROUP12 = 0x0800;
inline constexpr CollisionGroup CG_GROUP13 = 0x1000;
inline constexpr CollisionGroup CG_GROUP14 = 0x2000;
inline constexpr CollisionGroup CG_GROUP15 = 0x4000;
inline constexpr CollisionGroup CG_GROUP16 = 0x8000;
inline constexpr CollisionGroup CG_ALL = 0xFFFF;

/// A circle or a convex polygon, with its scale, angle and offset applied.
struct PhysicsShapeData {
    double radius = 0;                                 ///< Circles only.
    Vec2 center;                                       ///< Circles only.
    std::size_t vertex_count = 0;                      ///< 0 for a circle.
    std::array<Vec2, PSHAPE_POLY_MAX_VERTS> vertices;  ///< Counter-clockwise with y up.
};

struct PhysicsShape {
    PhysicsShapeData data;

    bool is_circle() const { return data.vertex_count == 0; }
};

using PhysicsCompoundShape = std::vector<PhysicsShape>;

/// Adds the file's shapes to `shape`, repaired where they can be, so one written shape may add
/// several. A file of several bodies adds them all, each at its pose. On failure it returns false
/// and leaves `shape` as it was.
SHAPEKIT_API bool LoadShapeFromFile(const char* file, PhysicsCompoundShape& shape);

/// Also sets `findings`: what was repaired, or why the file could not be loaded.
SHAPEKIT_API bool LoadShapeFromFile(const char* file, PhysicsCompoundShape& shape,
                                    Findings& findings);

/// The same pieces, for queries and worlds. Fails as `Compound::from_pieces` does.
[[nodiscard]] SHAPEKIT_API Result<Compound> to_compound(const PhysicsCompoundShape& shape);

}  // namespace shapekit::classic
// NOLINTEND(readability-identifier-naming)
