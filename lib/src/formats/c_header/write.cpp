#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <limits>
#include <unordered_map>

#include "base/hash.h"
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

std::string c_float(double value) {
    constexpr double greatest = std::numeric_limits<float>::max();
    const auto single = static_cast<float>(std::clamp(value, -greatest, greatest));
    const std::string text = fmt::format("{}", single == 0 ? 0.0F : single);
    return text + (text.find_first_of(".e") == std::string::npos ? ".0f" : "f");
}

std::string c_point(Vec2 point) {
    return fmt::format("{{{}, {}}}", c_float(point.x), c_float(point.y));
}

/// In ASCII. A question mark could start a trigraph.
std::string c_string(std::string_view text) {
    std::string literal = "\"";
    for (const char c : text) {
        const auto byte = static_cast<unsigned char>(c);
        const bool is_plain = byte >= ' ' && byte <= '~' && c != '"' && c != '\\' && c != '?';
        literal += is_plain ? std::string(1, c) : fmt::format("\\{:03o}", byte);
    }
    return literal + '"';
}

std::string c_macro_name(std::string_view name) {
    std::string word = identifier(name);
    for (char& c : word) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
    return word;
}

/// An array in which equal runs of items are written once.
class CArray {
public:
    CArray(std::string_view type, std::string_view name) : type_(type), name_(name) {}

    /// Gives a pointer to the `count` items that `rows` spell out.
    std::string add(const std::string& rows, std::size_t count) {
        if (count == 0) return "NULL";
        const auto [start, is_new] = starts_.try_emplace(rows, size_);
        if (is_new) {
            rows_ += rows;
            size_ += count;
        }
        return fmt::format("shapekit_{}_{} + {}", name_, digest_mark, start->second);
    }

    /// C has no empty arrays.
    std::string definition() const {
        if (size_ == 0) return {};
        return fmt::format("\nSHAPEKIT_MAYBE_UNUSED static const {} shapekit_{}_{}[] = {{\n{}}};\n",
                           type_, name_, digest_mark, rows_);
    }

private:
    std::string_view type_;
    std::string_view name_;
    std::string rows_;
    std::size_t size_ = 0;
    std::unordered_map<std::string, std::size_t> starts_;
};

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
    CArray points("ShapekitPoint", "points");
    CArray shapes("ShapekitShape", "shapes");
    CArray bodies("ShapekitBody", "bodies");
    NameClaims names;
    names.claim("COUNT");
    std::string macros;
    for (const AssetBody& body : asset.bodies) {
        macros +=
            fmt::format("#define SHAPEKIT_BODY_{} ({})\n", names.claim(c_macro_name(body.name)),
                        bodies.add(c_body_row(body, shapes, points), 1));
    }
    return Written{with_digest(
        fmt::format("/* Collision shapes, written by shapekit. y points {0}. */\n"
                    "#ifndef SHAPEKIT_ARRAYS_{1}\n#define SHAPEKIT_ARRAYS_{1}\n\n{2}{3}{4}{5}\n"
                    "/* A pointer to each body. */\n{6}\n#endif\n\n"
                    "/* All the bodies of the header that was included last. */\n"
                    "#undef SHAPEKIT_BODIES\n#undef SHAPEKIT_BODY_COUNT\n"
                    "#define SHAPEKIT_BODIES {7}\n#define SHAPEKIT_BODY_COUNT {8}\n",
                    asset.y_axis == YAxis::down ? "down" : "up", digest_mark, c_types,
                    points.definition(), shapes.definition(), bodies.definition(), macros,
                    asset.bodies.empty() ? "NULL" : fmt::format("shapekit_bodies_{}", digest_mark),
                    asset.bodies.size()))};
}

}  // namespace shapekit
