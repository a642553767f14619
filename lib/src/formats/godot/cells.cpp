#include "formats/godot/cells.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <string>

#include "base/words.h"
#include "formats/import/unpack.h"

namespace shapekit::godot {
namespace {

/// The items of a packed array, each `width` bytes and little-endian.
std::optional<std::string> packed_bytes(Importer& importer, const Value& data, int width) {
    const std::int64_t range = std::int64_t{1} << (8 * width);
    std::string bytes;
    std::optional<Value> wrong;
    if (!data.text.ends_with(')') && !data.text.ends_with(']')) wrong = data;
    data.for_each_item([&](const Value& item) {
        if (wrong) return;
        if (width == 1 && item.text.starts_with('"')) {
            const std::optional<std::string> decoded = decode_base64(item.string());
            if (!decoded) wrong = item;
            bytes += decoded.value_or("");
            return;
        }
        const std::int64_t number = parse_integer(item.text).value_or(range);
        if (number < -range / 2 || number >= range) wrong = item;
        for (int i = 0; i < width; ++i) bytes += static_cast<char>(number >> (8 * i));
    });
    if (!wrong) return bytes;
    importer.error(Rule::bad_value, wrong->place,
                   fmt::format("the tile data has {}, but needs {}", quote(wrong->text),
                               width == 1 ? "bytes or base64" : "whole numbers of 32 bits"));
    return {};
}

/// The 16-bit number at `index`, or 0 past the end.
int word_at(std::string_view bytes, std::size_t index) {
    if (2 * index + 1 >= bytes.size()) return 0;
    return static_cast<unsigned char>(bytes[2 * index]) |
           (static_cast<unsigned char>(bytes[2 * index + 1]) << 8);
}

/// An empty one has the source -1.
Cell cell_of(std::string_view record, bool is_godot_3) {
    const auto word = [&](std::size_t index) { return word_at(record, index); };
    Cell cell{static_cast<std::int16_t>(word(0)), static_cast<std::int16_t>(word(1))};
    if (is_godot_3) {
        const int high = word(3);
        cell.tile = {word(2) | ((high & 0x1fff) << 16), word(4), word(5)};
        cell.flips = {(high & 0x2000) != 0, (high & 0x4000) != 0, (high & 0x8000) != 0};
    } else {
        const int last = word(5);
        cell.tile = {word(2), word(3), word(4), last & 0xfff};
        cell.flips = {(last & 0x1000) != 0, (last & 0x2000) != 0, (last & 0x4000) != 0};
    }
    if (cell.tile.source == (is_godot_3 ? 0x1fff'ffff : 0xffff)) cell.tile.source = -1;
    return cell;
}

}  // namespace

std::vector<Cell> read_cells(Importer& importer, const Value& data, CellFormat format) {
    const bool has_version = format == CellFormat::godot_4_bytes;
    const std::optional<std::string> bytes = packed_bytes(importer, data, has_version ? 1 : 4);
    if (!bytes || bytes->empty() || !importer.may_unpack(bytes->size(), data.place)) return {};
    std::string_view rest = *bytes;
    if (has_version && word_at(rest, 0) != 0) {
        importer.error(
            Rule::unsupported, data.place,
            fmt::format("version {} of Godot's tile data is not read", word_at(rest, 0)));
        return {};
    }
    const std::size_t size = format == CellFormat::godot_3_pairs ? 8 : 12;
    if (rest.size() % size != (has_version ? 2 : 0)) {
        importer.error(Rule::bad_value, data.place, "the tile data ends in the middle of a cell",
                       "restore the line, or save the scene again in Godot");
        return {};
    }

    // They are taken from the end, so that the last of those in one place is kept.
    std::vector<Cell> cells;
    cells.reserve(rest.size() / size);
    for (; rest.size() >= size; rest.remove_suffix(size))
        cells.push_back(
            cell_of(rest.substr(rest.size() - size), format < CellFormat::godot_4_triples));
    const auto order = [](const Cell& cell) { return cell.row * 0x1'0000LL + cell.column; };
    std::ranges::stable_sort(cells, {}, order);
    cells.erase(std::ranges::unique(cells, {}, order).begin(), cells.end());
    std::erase_if(cells, [](const Cell& cell) { return cell.tile.source < 0; });
    return cells;
}

}  // namespace shapekit::godot
