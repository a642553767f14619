#include "formats/import_keys.h"

#include <fmt/core.h>
#include <shapekit/text.h>

#include <algorithm>
#include <vector>

#include "formats/sprite/origin.h"

namespace shapekit {
namespace {

/// One text, or a list of them.
std::vector<std::string> read_texts(DocumentReader& reader, Node node) {
    std::vector<std::string> texts;
    for (std::size_t i = 0; i < (node.is_list() ? node.size() : 1); ++i) {
        if (const auto text = reader.text(node.is_list() ? node.item(i) : node))
            texts.emplace_back(*text);
    }
    return texts;
}

/// A list, or "1,3" as on the command line.
std::vector<std::string> read_values(DocumentReader& reader, Node node) {
    if (!node.is_scalar()) return read_texts(reader, node);
    std::vector<std::string> values;
    for (const std::string_view value : split_at(node.text(), ','))
        values.emplace_back(value.substr(std::min(value.find_first_not_of(' '), value.size())));
    return values;
}

/// `[16, 24]`, or "16x24" as on the command line.
std::optional<Vec2> read_frame_size(DocumentReader& reader, Node node) {
    if (!node) return std::nullopt;
    std::vector<std::string_view> sides = split_at(node.text(), 'x');
    if (node.is_list() && node.size() == 2) sides = {node.item(0).text(), node.item(1).text()};
    const auto side = [&](std::size_t i) { return parse_integer(sides[i]).value_or(0); };
    if (sides.size() == 2 && side(0) > 0 && side(1) > 0)
        return Vec2{static_cast<double>(side(0)), static_cast<double>(side(1))};
    reader.expected(node, "a width and a height in whole pixels, such as [16, 24]");
    return std::nullopt;
}

std::string read_origin(DocumentReader& reader, Node node) {
    if (!node) return {};
    const bool is_pair = node.is_list() && node.size() == 2;
    std::string origin(is_pair ? fmt::format("{},{}", node.item(0).text(), node.item(1).text())
                               : node.text());
    if (!origin.empty() && check_origin(origin)) return origin;
    reader.expected(node, "center, bottom, pivot or [x, y]");
    return {};
}

}  // namespace

ImportOptions read_import_options(DocumentReader& reader, Node map) {
    return {reader.coordinate(map["tolerance"], zero_or_more),
            reader.coordinate(map["thickness"], above_zero).value_or(0),
            read_texts(reader, map["layer"]),
            read_texts(reader, map["class"]),
            read_texts(reader, map["property"]),
            read_values(reader, map["values"]),
            std::string(reader.text(map["level"]).value_or("")),
            reader.boolean(map["solid"]).value_or(false),
            read_frame_size(reader, map["grid"]),
            read_origin(reader, map["origin"])};
}

std::string import_entries(const ImportOptions& options) {
    std::string entries;
    const auto add = [&](std::string_view key, const auto& value) {
        entries += fmt::format(R"(, "{}": {})", key, value);
    };
    const auto add_list = [&](std::string_view key, const std::vector<std::string>& texts) {
        std::string items;
        for (const std::string& text : texts) items += ", " + json_string(text);
        if (!items.empty()) add(key, "[" + items.substr(2) + "]");
    };
    if (options.tolerance) add("tolerance", *options.tolerance);
    if (options.thickness != 0) add("thickness", options.thickness);
    add_list("layer", options.layers);
    add_list("class", options.classes);
    add_list("property", options.properties);
    add_list("values", options.values);
    if (!options.level.empty()) add("level", json_string(options.level));
    if (options.solid) add("solid", true);
    if (options.grid) add("grid", fmt::format("[{}, {}]", options.grid->x, options.grid->y));
    if (!options.origin.empty()) add("origin", json_string(options.origin));
    return entries;
}

}  // namespace shapekit
