#include "collide_report.h"

#include <shapekit/text.h>

#include <fmt/core.h>

#include <cmath>

#include "output.h"

namespace shapekit::tool {
namespace {

// Adding 0 turns -0 into 0.
std::string exact(double value) { return number_text(value + 0.0); }
std::string exact(Vec2 v) { return fmt::format("[{}, {}]", exact(v.x), exact(v.y)); }
std::string brief(double value) { return fmt::format("{:.6g}", value + 0.0); }

/// Six decimals, so that a point far from the origin still says where it is.
std::string brief(Vec2 v) {
    const auto rounded = [](double value) { return exact(std::round(value * 1e6) / 1e6); };
    return fmt::format("({}, {})", rounded(v.x), rounded(v.y));
}

std::string contact_json(const PieceContact& contact) {
    return fmt::format(
        R"({{"shape_a": {}, "shape_b": {}, "depth": {}, "normal": {}, "points": [{}{}]}})",
        contact.shape_a, contact.shape_b, exact(contact.depth), exact(contact.normal),
        exact(contact.points[0]), contact.point_count > 1 ? ", " + exact(contact.points[1]) : "");
}

std::string impact_json(const std::optional<Impact>& impact) {
    if (!impact) return "null";
    return fmt::format(
        R"({{"fraction": {}, "point": {}, "normal": {}, "shape_a": {}, "shape_b": {}}})",
        exact(impact->fraction), exact(impact->point), exact(impact->normal), impact->shape_a,
        impact->shape_b);
}

std::string impact_text(Vec2 move, const std::optional<Impact>& impact) {
    if (!impact) return fmt::format("  moving by {}: no impact\n", brief(move));
    return fmt::format("  moving by {}: shapes {} and {} meet at fraction {}, normal {}, at {}\n",
                       brief(move), impact->shape_a, impact->shape_b, brief(impact->fraction),
                       brief(impact->normal), brief(impact->point));
}

}  // namespace

std::string pair_text(const PairAnswer& answer) {
    const Collision& found = answer.collision;
    std::string text = fmt::format("{} and {}: ", terminal_text(answer.a), terminal_text(answer.b));
    if (found.colliding()) {
        text += fmt::format("{}, depth {}, normal {}\n", styled("colliding", TextStyle::red),
                            brief(found.depth), brief(found.normal));
    } else {
        text += fmt::format(
            "{}, distance {}, normal {}\n  shapes {} and {}: closest at {} and {}\n",
            styled("apart", TextStyle::green), brief(found.distance), brief(found.normal),
            found.shape_a, found.shape_b, brief(found.closest[0]), brief(found.closest[1]));
    }
    for (const PieceContact& contact : found.contacts) {
        text += fmt::format("  shapes {} and {}: depth {}, normal {}, at {}{}\n", contact.shape_a,
                            contact.shape_b, brief(contact.depth), brief(contact.normal),
                            brief(contact.points[0]),
                            contact.point_count > 1 ? " and " + brief(contact.points[1]) : "");
    }
    return answer.move ? text + impact_text(*answer.move, answer.impact) : text;
}

std::string pair_json(const PairAnswer& answer) {
    const Collision& found = answer.collision;
    std::string text = fmt::format(
        R"({{"a": {}, "b": {}, "colliding": {}, "depth": {}, "distance": {}, "normal": {}, )"
        R"("shape_a": {}, "shape_b": {}, )",
        json_string(answer.a), json_string(answer.b), found.colliding(), exact(found.depth),
        exact(found.distance), exact(found.normal), found.shape_a, found.shape_b);
    if (!found.colliding())
        text += fmt::format(R"("closest": [{}, {}], )", exact(found.closest[0]),
                            exact(found.closest[1]));
    text += R"("contacts": [)";
    for (const PieceContact& contact : found.contacts) {
        if (&contact != found.contacts.data()) text += ", ";
        text += contact_json(contact);
    }
    text += ']';
    if (answer.move) text += R"(, "impact": )" + impact_json(answer.impact);
    return text + '}';
}

std::string ray_text(std::string_view body, const std::optional<RayHit>& hit) {
    if (!hit) return "the ray hits nothing\n";
    return fmt::format("the ray hits {}, shape {}, at fraction {}, normal {}, at {}\n",
                       terminal_text(body), hit->shape, brief(hit->fraction), brief(hit->normal),
                       brief(hit->point));
}

std::string ray_json(std::string_view body, const std::optional<RayHit>& hit) {
    if (!hit) return "null";
    return fmt::format(R"({{"body": {}, "shape": {}, "fraction": {}, "point": {}, "normal": {}}})",
                       json_string(body), hit->shape, exact(hit->fraction), exact(hit->point),
                       exact(hit->normal));
}

}  // namespace shapekit::tool
