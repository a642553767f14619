#include "formats/unity/colliders.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "geometry/vector.h"

namespace shapekit::unity {
namespace {

/// How auto tiling fits a collider to a nine-sliced sprite, along one axis.
struct Slicing {
    double low_border = 0;
    double high_border = 0;
    double pivot = 0;
    double old_size = 1;
    double new_size = 1;

    double operator()(double at) const {
        const double middle = old_size - low_border - high_border;
        const double along = at + pivot * old_size - low_border;
        const double side = along > 0 ? 1 : 0;
        const double part = middle > 0 ? std::clamp(along / middle, 0.0, 1.0) : side;
        return at + (part - pivot) * (new_size - old_size);
    }

    /// Whether what lies between these covers all that is repeated, so that its copies join.
    bool is_spanned(double low, double high) const {
        const double growth = new_size - old_size;
        return std::abs((*this)(high) - (*this)(low) - (high - low) - growth) <=
               1e-4 * std::abs(growth) + 1e-9;
    }
};

class Shaper {
public:
    Shaper(Importer& importer, const Collider& collider)
        : importer_(importer),
          collider_(collider),
          properties_(collider.properties),
          transform_(collider.figure.transform),
          offset_(properties_.either("m_Offset", "m_Center").vec2()),
          edge_radius_(properties_["m_EdgeRadius"].number()) {}

    std::vector<Figure> run() && {
        using Add = void (Shaper::*)();
        constexpr auto kinds = std::to_array<std::pair<std::string_view, Add>>({
            {"BoxCollider2D", &Shaper::add_box},
            {"CircleCollider2D", &Shaper::add_circle},
            {"CapsuleCollider2D", &Shaper::add_capsule},
            {"PolygonCollider2D", &Shaper::add_polygon},
            {"EdgeCollider2D", &Shaper::add_edge},
            {"CompositeCollider2D", &Shaper::add_composite},
            {"CustomCollider2D", &Shaper::add_custom},
        });
        for (const auto& [type, add_kind] : kinds) {
            if (type != collider_.type) continue;
            (this->*add_kind)();
            return std::move(figures_);
        }
        importer_.leave_out(collider_.type, place());
        return {};
    }

private:
    Place place() const { return collider_.figure.place; }

    void add(Form form, const Affine& transform = {}) {
        Figure& figure = figures_.emplace_back(collider_.figure);
        figure.form = std::move(form);
        figure.transform = transform;
    }

    Ring placed(Ring points) const {
        for (Vec2& point : points) point = transform_(point + offset_);
        return points;
    }

    /// All within `radius` of a chain in the body's frame. No scale applies to an edge radius.
    void add_chain(const Ring& points, bool closed, double radius) {
        if (points.empty()) return;
        if (radius <= 0) {
            add(Stroke{{contour_of(points, closed)}});
            return;
        }
        for (std::size_t i = 0; i < points.size(); ++i) {
            add(Ellipse{points[i], {radius, radius}});
            const Vec2 line = points[(i + 1) % points.size()] - points[i];
            // A composite cuts its corners off by a hair, which the circles cover.
            if (length(line) < 1e-3 * radius || (!closed && i + 1 == points.size())) continue;
            add(Rectangle{{}, {1, 2 * radius}},
                {line, perpendicular(line) / length(line), points[i] + line / 2});
        }
    }

    /// Moves points, which include the offset, as auto tiling does. A tiled sprite repeats its
    /// collider, which comes to the same only for a box that spans the tile.
    void slice(Ring& points, bool is_box) const {
        const Property tiling = properties_["m_SpriteTilingProperty"];
        const std::int64_t mode = tiling["drawMode"].integer();
        const Vec2 from = tiling["oldSize"].vec2();
        const Vec2 to = tiling["newSize"].vec2();
        if (!properties_["m_AutoTiling"].flag() || mode == 0 || from == to) return;
        const Vec3 border = tiling["border"].vec3();
        const Vec2 pivot = tiling["pivot"].vec2();
        const Slicing x{border.x, border.z, pivot.x, from.x, to.x};
        const Slicing y{border.y, tiling["border"]["w"].number(), pivot.y, from.y, to.y};
        constexpr int tiled = 2;
        if (mode == tiled && !(is_box && x.is_spanned(points[0].x, points[1].x) &&
                               y.is_spanned(points[0].y, points[1].y)))
            importer_.leave_out("repetition of an auto-tiled outline", place(), 1,
                                "one copy is stretched over the whole sprite");
        for (Vec2& point : points) point = {x(point.x), y(point.y)};
    }

    void add_box() {
        Vec2 size = properties_["m_Size"].vec2({1, 1});
        Vec2 center = offset_;
        if (properties_["m_AutoTiling"].flag()) {
            Ring corners{center - size / 2, center + size / 2};
            slice(corners, true);
            size = corners[1] - corners[0];
            center = (corners[0] + corners[1]) / 2;
        }
        add(Rectangle{center, size}, transform_);
        if (edge_radius_ <= 0) return;
        Ring corners;
        for (const Vec2 side : {Vec2{-1, -1}, Vec2{1, -1}, Vec2{1, 1}, Vec2{-1, 1}})
            corners.push_back(transform_(center + Vec2{side.x * size.x, side.y * size.y} / 2));
        add_chain(corners, true, edge_radius_);
    }

    /// A circle stays one, at the larger scale.
    double round_scale() const {
        const Vec2 scale = collider_.entity.world.stretch();
        const auto [least, most] = std::minmax(scale.x, scale.y);
        if (least < 0.999 * most)
            importer_.guess(collider_.entity.stretched_at.value_or(place()),
                            {.rule = Rule::scaled_body,
                             .message = fmt::format(
                                 "{} is scaled by {:.4g} and {:.4g}, but stays round, at {:.4g}",
                                 collider_.figure.label, scale.x, scale.y, most),
                             .help = "scale x and y alike, or use a capsule or a polygon",
                             .subject = collider_.entity.object->id()},
                            collider_.entity.pose.position);
        return most;
    }

    void add_circle() {
        const double radius = properties_["m_Radius"].number(0.5) * round_scale();
        add(Ellipse{transform_(offset_), {radius, radius}});
    }

    /// It is scaled first, and then its ends are rounded.
    void add_capsule() {
        const Vec2 size = properties_["m_Size"].vec2({0.5, 1});
        Vec2 along = transform_.direction({0, size.y});
        Vec2 across = transform_.direction({size.x, 0});
        if (properties_["m_Direction"].flag()) std::swap(along, across);
        const double width = length(across);
        const Vec2 up = length(along) > 0 ? along / length(along) : Vec2{0, 1};
        add(Capsule{{}, {width, std::max(length(along), width)}},
            {-perpendicular(up), up, transform_(offset_)});
    }

    void add_polygon() {
        std::vector<Ring> paths = properties_.either("m_Points", "m_Poly")["m_Paths"].paths();
        for (Ring& path : paths) {
            for (Vec2& point : path) point += offset_;
            slice(path, false);
        }
        add(fill_of(paths), transform_);
    }

    void add_edge() { add_chain(placed(properties_["m_Points"].points()), false, edge_radius_); }

    /// Its saved paths are in the body's frame, with the scale in them.
    void add_composite() {
        transform_ = {};
        std::vector<Ring> paths = properties_["m_CompositePaths"]["m_Paths"].paths();
        for (Ring& path : paths) path = placed(path);
        if (properties_["m_GeometryType"].flag()) {
            if (!paths.empty()) add(fill_of(paths, FillRule::even_odd));
            return;
        }
        for (const Ring& path : paths) add_chain(path, true, edge_radius_);
    }

    void add_custom() {
        enum Type : std::uint8_t { circle, capsule, polygon, edges };
        const Property group = properties_["m_CustomShapes"];
        const Ring all = placed(group["m_Vertices"].points());
        for (const Property& shape : group["m_Shapes"].items()) {
            const std::int64_t type = shape["m_ShapeType"].integer();
            const std::int64_t first = shape["m_VertexStartIndex"].integer();
            const std::int64_t count = shape["m_VertexCount"].integer();
            if (first < 0 || count < 1 || first > std::ssize(all) - count) {
                shape["m_VertexCount"].expected("within the collider's vertices");
                continue;
            }
            if (!importer_.may_unpack(64 * static_cast<std::size_t>(count), place())) return;
            const Ring points(all.begin() + first, all.begin() + first + count);
            const double radius = shape["m_Radius"].number();
            if (type == circle || type == capsule) {
                add_chain(points, false, radius * round_scale());
            } else if (type == polygon) {
                add(fill_of({&points, 1}));
                if (radius > 0) add_chain(points, true, radius);
            } else if (type == edges) {
                add_chain(points, false, radius);
            } else {
                shape["m_ShapeType"].expected("from 0 to 3");
            }
        }
    }

    Importer& importer_;
    const Collider& collider_;
    const Property& properties_;
    Affine transform_;
    Vec2 offset_;
    double edge_radius_;
    std::vector<Figure> figures_;
};

}  // namespace

std::vector<Figure> figures_of(Importer& importer, const Collider& collider) {
    return Shaper(importer, collider).run();
}

}  // namespace shapekit::unity
