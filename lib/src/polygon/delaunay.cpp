#include "polygon/delaunay.h"

#include <algorithm>

#include "polygon/predicates.h"

namespace shapekit {
namespace {

constexpr std::uint32_t none = Mesh::none;

}  // namespace

Delaunay::Delaunay(double reach, Winding winding)
    : winding_(winding),
      mesh_{{{-8 * reach, -4 * reach}, {8 * reach, -4 * reach}, {0, 8 * reach}},
            {0, 1, 2},
            {none, none, none}},
      walls_(3),
      spokes_{0, 1, 2} {}

void Delaunay::attach(std::uint32_t edge, Border across) {
    mesh_.twins[edge] = across.twin;
    walls_[edge] = across.weight;
    if (across.twin == none) return;
    mesh_.twins[across.twin] = edge;
    walls_[across.twin] = -across.weight;
}

void Delaunay::set_triangle(std::uint32_t triangle, std::array<std::uint32_t, 3> corners) {
    for (std::uint32_t k = 0; k < 3; ++k) {
        mesh_.origins[3 * triangle + k] = corners[k];
        spokes_[corners[k]] = 3 * triangle + k;
    }
    recent_ = 3 * triangle;
}

void Delaunay::add_wall(std::uint32_t edge, std::int32_t weight) {
    const std::int32_t sum = walls_[edge] + weight;
    attach(edge, {mesh_.twins[edge], winding_ == Winding::odd ? sum % 2 : sum});
    recent_ = edge;
}

Delaunay::Wall Delaunay::erase_wall(std::uint32_t edge) {
    const Wall wall{mesh_.origins[edge], mesh_.origins[Mesh::next(edge)], walls_[edge]};
    add_wall(edge, -wall.weight);
    return wall;
}

/// The first edge of a triangle that holds `point`. Random choices keep the walk from circling.
std::uint32_t Delaunay::locate(Vec2 point) {
    std::uint32_t entered = none;
    std::uint32_t edge = recent_;
    for (int inner_sides = 0; inner_sides < 3;) {
        if (edge == entered || orientation(mesh_.from(edge), mesh_.to(edge), point) >= 0) {
            edge = Mesh::next(edge);
            ++inner_sides;
        } else {
            entered = mesh_.twins[edge];
            edge = entered - entered % 3 + random_.below(3);
            inner_sides = 0;
        }
    }
    return edge - edge % 3;
}

std::uint32_t Delaunay::add_point(Vec2 point, std::vector<Wall>& erased) {
    const std::uint32_t first = locate(point);
    for (std::uint32_t edge = first; edge < first + 3; ++edge)
        if (mesh_.from(edge) == point) return mesh_.origins[edge];

    const auto added = static_cast<std::uint32_t>(mesh_.points.size());
    const std::array<std::uint32_t, 3> bases{first, mesh_.edge_count(), mesh_.edge_count() + 3};
    const std::array corners{mesh_.origins[first], mesh_.origins[first + 1],
                             mesh_.origins[first + 2]};
    const std::array borders{border(first), border(first + 1), border(first + 2)};
    mesh_.points.push_back(point);
    spokes_.push_back(none);
    mesh_.origins.resize(bases[2] + 3);
    mesh_.twins.resize(bases[2] + 3);
    walls_.resize(bases[2] + 3);
    for (std::size_t k = 0; k < 3; ++k) {
        set_triangle(bases[k] / 3, {corners[k], corners[(k + 1) % 3], added});
        attach(bases[k], borders[k]);
        attach(bases[k] + 1, {bases[(k + 1) % 3] + 2});
        suspects_.push_back(bases[k]);
    }
    for (const std::uint32_t base : bases) {
        if (orientation(mesh_.from(base), mesh_.to(base), point) != 0) continue;
        if (walls_[base] != 0) erased.push_back(erase_wall(base));
        flip(base);  // Its triangle is flat.
        break;
    }
    restore_delaunay(mesh_.origins.size());
    return added;
}

/// Swaps the diagonal of the two triangles beside `edge`.
void Delaunay::flip(std::uint32_t edge) {
    const std::uint32_t twin = mesh_.twins[edge];
    const std::array rim{Mesh::previous(edge), Mesh::next(twin), Mesh::previous(twin),
                         Mesh::next(edge)};
    std::array<std::uint32_t, 4> corners{};
    std::array<Border, 4> borders;
    for (std::size_t k = 0; k < 4; ++k) {
        corners[k] = mesh_.origins[rim[k]];
        borders[k] = border(rim[k]);
    }
    const std::uint32_t near = edge - edge % 3;
    const std::uint32_t far = twin - twin % 3;
    set_triangle(near / 3, {corners[0], corners[1], corners[2]});
    set_triangle(far / 3, {corners[2], corners[3], corners[0]});
    attach(near + 2, {far + 2});
    const std::array moved{near, near + 1, far, far + 1};
    for (std::size_t k = 0; k < 4; ++k) {
        attach(moved[k], borders[k]);
        suspects_.push_back(moved[k]);
    }
}

/// Lawson's flips. Stopping early leaves thinner triangles, but valid ones.
void Delaunay::restore_delaunay(std::size_t most_flips) {
    while (!suspects_.empty() && most_flips > 0) {
        const std::uint32_t edge = suspects_.back();
        suspects_.pop_back();
        const std::uint32_t twin = mesh_.twins[edge];
        if (twin == none || walls_[edge] != 0) continue;
        if (!in_circle(mesh_.from(edge), mesh_.to(edge), mesh_.apex(edge), mesh_.apex(twin)))
            continue;
        flip(edge);
        --most_flips;
    }
    suspects_.clear();
}

/// The edge from `wall.from` that runs along `wall`, or else the nearest one to its right.
std::uint32_t Delaunay::spoke_towards(Wall wall) const {
    const Vec2 from = mesh_.points[wall.from];
    const Vec2 to = mesh_.points[wall.to];
    std::uint32_t spoke = spokes_[wall.from];
    while (orientation(from, to, mesh_.to(spoke)) > 0 ||
           orientation(from, to, mesh_.apex(spoke)) <= 0)
        spoke = mesh_.twins[Mesh::previous(spoke)];
    return spoke;
}

/// Fills `cavity_` as far as the next point on `wall`. Gives the wall that stops it, or `none`.
std::uint32_t Delaunay::dig(Wall wall, std::uint32_t spoke) {
    cavity_.triangles.assign({spoke / 3});
    cavity_.right.assign({wall.from, mesh_.origins[Mesh::next(spoke)]});
    cavity_.left.assign({wall.from, mesh_.origins[Mesh::previous(spoke)]});
    std::uint32_t crossed = Mesh::next(spoke);
    while (walls_[crossed] == 0) {
        const std::uint32_t entered = mesh_.twins[crossed];
        const std::uint32_t apex = mesh_.origins[Mesh::previous(entered)];
        const int side =
            orientation(mesh_.points[wall.from], mesh_.points[wall.to], mesh_.points[apex]);
        cavity_.triangles.push_back(entered / 3);
        if (side <= 0) cavity_.right.push_back(apex);
        if (side >= 0) cavity_.left.push_back(apex);
        if (side == 0) return none;
        crossed = side < 0 ? Mesh::previous(entered) : Mesh::next(entered);
    }
    return crossed;
}

/// Every point of `chain` can see the wall between its ends, so any convex corner is an ear
/// (Toussaint and Avis, 1982).
void Delaunay::fill_side(std::span<const std::uint32_t> chain, std::size_t& used) {
    std::vector<std::uint32_t> open;
    for (const std::uint32_t point : chain) {
        while (open.size() >= 2) {
            const std::array ear{open[open.size() - 2], open.back(), point};
            if (orientation(mesh_.points[ear[0]], mesh_.points[ear[1]], mesh_.points[point]) <= 0)
                break;
            set_triangle(cavity_.triangles[used++], ear);
            open.pop_back();
        }
        open.push_back(point);
    }
}

/// Replaces the cavity's triangles by ones that have the new wall as an edge.
void Delaunay::refill_cavity(std::int32_t weight) {
    using Keyed = std::pair<std::uint64_t, std::uint32_t>;
    const auto sorted_edges = [&] {
        std::vector<Keyed> edges;
        edges.reserve(3 * cavity_.triangles.size());
        for (const std::uint32_t triangle : cavity_.triangles) {
            for (std::uint32_t edge = 3 * triangle; edge < 3 * triangle + 3; ++edge)
                edges.emplace_back(edge_key(mesh_.origins[edge], mesh_.origins[Mesh::next(edge)]),
                                   edge);
        }
        std::ranges::sort(edges);
        return edges;
    };
    std::vector<std::pair<std::uint64_t, Border>> old_borders;
    for (const auto& [key, edge] : sorted_edges()) old_borders.emplace_back(key, border(edge));

    const Wall wall{cavity_.right.front(), cavity_.right.back()};
    std::size_t used = 0;
    std::ranges::reverse(cavity_.left);
    fill_side(cavity_.right, used);
    fill_side(cavity_.left, used);

    const auto find = [](const auto& sorted, std::uint64_t key) {
        const auto found = std::ranges::partition_point(
            sorted, [key](const auto& entry) { return entry.first < key; });
        return found != sorted.end() && found->first == key ? &found->second : nullptr;
    };
    const std::vector<Keyed> edges = sorted_edges();
    for (const auto& [key, edge] : edges) {
        const Border* old = find(old_borders, key);
        Border across = old != nullptr ? *old : Border{};
        const std::uint64_t back = edge_key(mesh_.origins[Mesh::next(edge)], mesh_.origins[edge]);
        if (const std::uint32_t* twin = find(edges, back)) across.twin = *twin;
        attach(edge, across);
        suspects_.push_back(edge);
    }
    add_wall(*find(edges, edge_key(wall.from, wall.to)), weight);
    restore_delaunay(32 * cavity_.triangles.size());
}

std::optional<Delaunay::Wall> Delaunay::draw(Wall& wall) {
    while (wall.from != wall.to) {
        const std::uint32_t spoke = spoke_towards(wall);
        if (orientation(mesh_.from(spoke), mesh_.to(spoke), mesh_.points[wall.to]) == 0) {
            add_wall(spoke, wall.weight);
            wall.from = mesh_.origins[Mesh::next(spoke)];
        } else if (const std::uint32_t obstacle = dig(wall, spoke); obstacle != none) {
            return erase_wall(obstacle);
        } else {
            wall.from = cavity_.right.back();
            refill_cavity(wall.weight);
        }
    }
    return std::nullopt;
}

Mesh Delaunay::inside() const {
    Mesh result{mesh_.points};
    std::vector<bool> seen(mesh_.origins.size() / 3);
    std::vector<std::uint32_t> renumbered(mesh_.origins.size(), none);
    std::vector<std::pair<std::uint32_t, std::int32_t>> waiting{{spokes_[0] / 3, 0}};
    while (!waiting.empty()) {
        const auto [triangle, turns] = waiting.back();
        waiting.pop_back();
        if (seen[triangle]) continue;
        seen[triangle] = true;
        for (std::uint32_t edge = 3 * triangle; edge < 3 * triangle + 3; ++edge) {
            const std::uint32_t twin = mesh_.twins[edge];
            if (twin != none) waiting.emplace_back(twin / 3, turns - walls_[edge]);
            if ((winding_ == Winding::odd ? turns % 2 : turns) == 0) continue;
            renumbered[edge] = result.edge_count();
            result.origins.push_back(mesh_.origins[edge]);
            result.twins.push_back(twin);
        }
    }
    for (std::uint32_t& twin : result.twins) twin = renumbered[twin];
    return result;
}

}  // namespace shapekit
