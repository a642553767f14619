#include <fmt/core.h>

#include <array>

#include "base/hash.h"
#include "formats/export/c_text.h"
#include "formats/export/exporting.h"
#include "formats/foreign.h"
#include "formats/materials.h"

// A header for C and C++. Its arrays are named after their content and reached through macros, so
// that one source file can include several headers.

namespace shapekit {
namespace {

constexpr std::string_view c_types = R"(#ifndef SHAPEKIT_ARRAY_TYPES
#define SHAPEKIT_ARRAY_TYPES

#include <stddef.h>

#ifdef __GNUC__
#define SHAPEKIT_MAYBE_UNUSED __attribute__((unused))
#else
#define SHAPEKIT_MAYBE_UNUSED
#endif

typedef struct ShapekitPoint {
    float x, y;
} ShapekitPoint;

/* A convex polygon or a circle, in its body's frame. */
typedef struct ShapekitShape {
    const ShapekitPoint* points; /* They turn from +x towards +y, as Box2D wants. */
    int point_count;             /* 0 for a circle. */
    ShapekitPoint center;        /* Of a circle. */
    float radius;                /* Of a circle. */
    float density, friction, restitution;
    int is_sensor;
} ShapekitShape;

enum { SHAPEKIT_UNSTATED = -1, SHAPEKIT_STATIC, SHAPEKIT_KINEMATIC, SHAPEKIT_DYNAMIC };

typedef struct ShapekitBody {
    const char* name; /* UTF-8. */
    const ShapekitShape* shapes;
    int shape_count;
    int type;
    ShapekitPoint position;
    float angle; /* Radians, from +x towards +y. */
} ShapekitBody;

#endif
)";

/// Stands for the digest until the content is known. No row holds it otherwise.
constexpr char digest_mark = '\1';

std::string c_shape_row(const Piece& piece, const Material& material, CArray& points) {
    std::string row = "   ";
    for (const Vec2 vertex : piece.vertices) row += fmt::format(" {},", c_point(vertex));
    return fmt::format("    {{{}, {}, {}, {}, {}, {}, {}, {:d}}},\n",
                       points.add(row + "\n", piece.vertices.size()), piece.vertices.size(),
                       c_point(piece.center), c_float(piece.radius),
                       c_float(material.density.value_or(1)),
                       c_float(material.friction.value_or(0.6)),
                       c_float(material.restitution.value_or(0)), material.sensor.value_or(false));
}

std::string c_body_row(const AssetBody& body, CArray& shapes, CArray& points) {
    constexpr auto types = std::to_array<std::string_view>({"STATIC", "KINEMATIC", "DYNAMIC"});
    std::string rows;
    for (std::size_t i = 0; i < body.shapes.size(); ++i)
        rows += c_shape_row(moved_piece(body.shapes[i]), material_of(body, i), points);
    return fmt::format("    {{{}, {}, {}, SHAPEKIT_{}, {}, {}}},\n", c_string(body.name),
                       shapes.add(rows, body.shapes.size()), body.shapes.size(),
                       body.type ? types.at(static_cast<std::size_t>(*body.type)) : "UNSTATED",
                       c_point(body.pose.position), c_float(body.pose.angle));
}

std::string with_digest(std::string_view text) {
    const std::string digest =
        fmt::format("{:08x}", hash_bytes(std::as_bytes(std::span(text))) >> 32);
    std::string out;
    for (const char c : text) out += c == digest_mark ? digest : std::string_view(&c, 1);
    return out;
}

}  // namespace

Result<Written> write_c_header(const Asset& asset) {
    CArray points("SHAPEKIT_MAYBE_UNUSED static const ShapekitPoint",
                  fmt::format("shapekit_points_{}", digest_mark));
    CArray shapes("SHAPEKIT_MAYBE_UNUSED static const ShapekitShape",
                  fmt::format("shapekit_shapes_{}", digest_mark));
    CArray bodies("SHAPEKIT_MAYBE_UNUSED static const ShapekitBody",
                  fmt::format("shapekit_bodies_{}", digest_mark));
    NameClaims names;
    names.claim("COUNT");
    std::string macros;
    for (const AssetBody& body : asset.bodies) {
        macros +=
            fmt::format("#define SHAPEKIT_BODY_{} ({})\n", names.claim(c_macro_name(body.name)),
                        bodies.add(c_body_row(body, shapes, points), 1));
    }
    return Written{with_digest(fmt::format(
        "/* Collision shapes, written by shapekit. y points {0}. */\n"
        "#ifndef SHAPEKIT_ARRAYS_{1}\n#define SHAPEKIT_ARRAYS_{1}\n\n{2}{3}{4}{5}\n"
        "/* A pointer to each body. */\n{6}\n#endif\n\n"
        "/* All the bodies of the header that was included last. */\n"
        "#undef SHAPEKIT_BODIES\n#undef SHAPEKIT_BODY_COUNT\n"
        "#define SHAPEKIT_BODIES {7}\n#define SHAPEKIT_BODY_COUNT {8}\n",
        asset.y_axis == YAxis::down ? "down" : "up", digest_mark, c_types, points.definition(),
        shapes.definition(), bodies.definition(), macros, bodies.pointer(), asset.bodies.size()))};
}

}  // namespace shapekit
