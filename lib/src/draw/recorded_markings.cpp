#include "draw/recorded_markings.h"

#include <fmt/core.h>

#include <map>

#include "draw/page_json.h"

namespace shapekit::draw {
namespace {

constexpr std::size_t most_marking_bytes = 500'000;

std::string stroke_style_json(const StrokeStyle& style) {
    return fmt::format(R"({{"style":{},"symbol":{}}})", style_json(style.name, style.paint),
                       points_json(style.symbol, 1));
}

std::string marking_set_json(const Markings& markings, double quantum) {
    const auto stroke_json = [&](const MarkLine& stroke) {
        return fmt::format("[{},{}]", static_cast<int>(stroke.style),
                           points_json(stroke.points, quantum));
    };
    return fmt::format(R"({{"sensors":{},"strokes":{}}})",
                       json_list(markings.sensors, [](std::size_t i) { return std::to_string(i); }),
                       json_list(markings.strokes, stroke_json));
}

}  // namespace

std::string markings_json(std::span<const DrawnBody> bodies, std::span<const BodyId> shown,
                          double quantum, std::vector<std::string>& notes) {
    std::string sets;
    std::string owners;
    std::string paths;
    bool is_whole = true;
    const auto add = [&](std::string& list, const std::string& item) {
        is_whole = sets.size() + owners.size() + paths.size() + item.size() <= most_marking_bytes;
        if (is_whole) list += (list.empty() ? "" : ",") + item;
    };
    std::map<const Markings*, std::size_t> numbers;
    for (std::size_t i = 0; i < shown.size() && is_whole; ++i) {
        const DrawnBody& body = bodies[shown[i]];
        if (!body.route.empty()) add(paths, points_json(body.route, quantum));
        if (!body.markings || !is_whole) continue;
        const auto [known, is_new] = numbers.emplace(body.markings.get(), numbers.size());
        if (is_new) add(sets, marking_set_json(*body.markings, quantum));
        if (is_whole) add(owners, fmt::format("[{},{}]", i, known->second));
    }
    if (!is_whole) notes.emplace_back("For lack of room, some surfaces and paths are not marked.");
    return fmt::format(R"("markings":{{"kinds":{},"sets":[{}],"owners":[{}],"paths":[{}]}})",
                       json_list(stroke_styles, stroke_style_json), sets, owners, paths);
}

}  // namespace shapekit::draw
