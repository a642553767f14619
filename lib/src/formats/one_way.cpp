#include "formats/one_way.h"

namespace shapekit {

std::optional<Vec2> read_one_way(DocumentReader& reader, Node node, std::optional<Vec2> up) {
    if (node.is_list() || node.is_map()) {
        const std::size_t before = reader.count();
        const std::optional<Vec2> side = reader.vector(node);
        if (side != Vec2{} || reader.count() != before) return side;
        reader.report(Rule::bad_value, node, "'one_way' points nowhere",
                      "give the side that is solid, as in [0, 1], or false for all sides");
        return std::nullopt;
    }
    if (number_in(node) || node.is_null()) {
        reader.expected(node, "true, false or a direction, as in [0, 1]");
        return std::nullopt;
    }
    const std::optional<bool> is_one_way = reader.boolean(node);
    if (!is_one_way) return std::nullopt;
    if (!*is_one_way) return Vec2{};
    if (!up)
        reader.expected(node, "a direction in the map view", "give the solid side, as in [0, 1]");
    return up;
}

}  // namespace shapekit
