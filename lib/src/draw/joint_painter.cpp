#include "draw/joint_painter.h"

#include <algorithm>

#include "geometry/vector.h"

namespace shapekit::draw {
namespace {

constexpr std::size_t most_joints_in_view = 6000;

Polyline placed_mark(const JointMark& mark, Vec2 at, double size) {
    Polyline outline{mark.outline, mark.paint};
    for (Vec2& point : outline.points) point = at + size * point;
    outline.paint.width *= size / joint_mark_size;
    return outline;
}

/// Across the line from `from` to `to`, and `size` long; zero if they are one point.
Vec2 across(Vec2 from, Vec2 to, double size) {
    return from == to ? Vec2{} : size / length(to - from) * perpendicular(to - from);
}

std::vector<Vec2> coil_between(Vec2 from, Vec2 to, double width) {
    constexpr int bends = 10;
    const Vec2 side = across(from, to, width);
    std::vector<Vec2> points{from};
    for (int i = 0; i < bends; ++i)
        points.push_back(from + (i + 0.5) / bends * (to - from) + (i % 2 == 0 ? side : -side));
    points.push_back(to);
    return points;
}

}  // namespace

JointPainter::JointPainter(const World& world, Panel& panel, double body_size)
    : world_(world), panel_(panel), size_(std::clamp(0.16 * body_size, 1.5, joint_mark_size)) {}

bool JointPainter::add(std::span<const DrawnJoint> joints) {
    std::vector<JointId> seen;
    for (JointId id = 0; id < joints.size(); ++id) {
        const DrawnJoint& joint = joints[id];
        const Vec2 a = pixel_of(joint.a, joint.anchor_a);
        Bounds box = merged({a, a}, pixel_of(joint.b, joint.anchor_b));
        if (joint.rail)
            for (const Vec2 end : *joint.rail) box = merged(box, pixel_of(joint.a, end));
        if (overlaps(box, panel_.box())) seen.push_back(id);
    }
    if (seen.size() > most_joints_in_view) return false;
    for (const JointId id : seen)
        if (!world_.joint_state(id).broken) add_lines(joints[id]);
    for (const JointId id : seen) add_marks(joints[id], id);
    return true;
}

std::vector<LegendEntry> JointPainter::legend() const {
    std::vector<LegendEntry> entries;
    for (const JointMarkId id : used_) {
        const JointMark& mark = marks_.at(static_cast<std::size_t>(id));
        entries.push_back({std::string(mark.name), [mark](Picture& picture, Vec2 at) {
                               picture.add(placed_mark(mark, at, joint_mark_size));
                           }});
    }
    return entries;
}

Vec2 JointPainter::pixel_of(std::optional<BodyId> body, Vec2 point) const {
    return panel_.to_pixels()(body ? Affine::of(world_.state(*body).pose)(point) : point);
}

void JointPainter::add_lines(const DrawnJoint& joint) {
    const double width = 0.35 * size_;
    if (joint.rail) {
        const Vec2 from = pixel_of(joint.a, joint.rail->front());
        const Vec2 to = pixel_of(joint.a, joint.rail->back());
        const Vec2 stop = across(from, to, size_);
        panel_.add_path({{from + stop, from - stop, from, to, to + stop, to - stop},
                         {.line = colors::muted, .width = width},
                         false});
    }
    const Vec2 a = pixel_of(joint.a, joint.anchor_a);
    const Vec2 b = pixel_of(joint.b, joint.anchor_b);
    if (length(b - a) < size_) return;
    panel_.add_path(
        {joint.link == LinkStyle::coil ? coil_between(a, b, size_) : std::vector{a, b},
         {.line = colors::ink, .width = width, .dash = joint.link == LinkStyle::dashed ? 4.0 : 0},
         false});
}

void JointPainter::add_marks(const DrawnJoint& joint, JointId id) {
    const Vec2 a = pixel_of(joint.a, joint.anchor_a);
    const Vec2 b = pixel_of(joint.b, joint.anchor_b);
    if (!joint.a) add_mark(JointMarkId::world, a, id);
    if (world_.joint_state(id).broken) {
        if (!joint.a || !world_.state(*joint.a).removed) add_mark(JointMarkId::broken, a, id);
        if (!world_.state(joint.b).removed) add_mark(JointMarkId::broken, b, id);
        return;
    }
    if (joint.mark == JointMarkId::distance) add_mark(joint.mark, a, id);
    add_mark(joint.mark, b, id);
}

void JointPainter::add_mark(JointMarkId mark, Vec2 at, JointId id) {
    if (!overlaps({at, at}, panel_.box())) return;
    used_.insert(mark);
    const double size = mark == JointMarkId::broken ? joint_mark_size : size_;
    Polyline outline = placed_mark(marks_.at(static_cast<std::size_t>(mark)), at, size);
    outline.title = shortened(world_.joint(id).name, 40);
    panel_.picture().add(std::move(outline));
}

}  // namespace shapekit::draw
