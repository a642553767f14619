#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "base/words.h"
#include "formats/import/unpack.h"
#include "formats/tiled/model.h"

namespace shapekit::tiled {
namespace {

constexpr std::int64_t farthest_cell = 1'000'000'000;
constexpr std::size_t gid_bytes = 4;

/// Reads one block: a layer's data, or a chunk of an infinite one.
class BlockReader {
public:
    /// `format` has the encoding, `block` the size, and `data` the cells.
    BlockReader(Importer& importer, const TiledElement& layer, const TiledElement& format,
                const TiledElement& block, const TiledElement& data)
        : importer_(importer),
          label_(fmt::format("the layer {}", quote(layer.text("name")))),
          encoding_(format.text("encoding")),
          compression_(format.text("compression")),
          data_(data),
          width_(side(block, "width")),
          height_(side(block, "height")) {}

    std::optional<Chunk> read() {
        if (width_ * height_ > limits::cells) {
            data_.error(Rule::limit, fmt::format("{} is {} by {} cells, past the limit of 2^26",
                                                 label_, width_, height_));
            return {};
        }
        if (!read_gids()) return {};
        if (bytes_ == width_ * height_ * gid_bytes)
            return Chunk{.width = static_cast<std::size_t>(width_), .gids = std::move(gids_)};
        refuse(fmt::format("is {} by {} cells, but has data for {}", width_, height_,
                           number_text(static_cast<double>(bytes_) / gid_bytes)));
        return {};
    }

private:
    static std::uint64_t side(const TiledElement& block, const char* field) {
        return static_cast<std::uint64_t>(block.integer(field, 0, greatest_gid).value_or(0));
    }

    bool refuse(std::string_view fault, Rule rule = Rule::corrupt) const {
        data_.error(rule, fmt::format("{} {}", label_, fault));
        return false;
    }

    bool read_gids() {
        const Node list = data_.json();
        if (list.is_list()) {
            for (std::size_t i = 0; i < list.size(); ++i)
                if (!add(list.item(i).text())) return false;
            return true;
        }
        const std::string_view text = data_.is_xml() ? data_.xml().child_value() : list.text();
        if (encoding_ == "csv") return read_csv(text);
        if (encoding_ == "base64") return read_base64(text);
        if (!encoding_.empty())
            return refuse(fmt::format("has the unknown encoding {}", quote(encoding_)),
                          Rule::unsupported);
        pugi::xml_node tile = data_.xml().child("tile");
        while (!tile.empty() && add(tile.attribute("gid").as_string("0")))
            tile = tile.next_sibling("tile");
        return tile.empty();
    }

    bool add(std::string_view word) {
        std::uint32_t gid = 0;
        const auto [end, fault] = std::from_chars(word.data(), word.data() + word.size(), gid);
        if (fault != std::errc() || end != word.data() + word.size()) {
            const std::int64_t value = parse_integer(word).value_or(-1);
            if (value < 0 || value > greatest_gid)
                return refuse(
                    fmt::format("has {} for the id of tile {}", quote(word), gids_.size() + 1));
            gid = static_cast<std::uint32_t>(value);
        }
        gids_.push_back(gid);
        bytes_ += gid_bytes;
        return true;
    }

    bool read_csv(std::string_view text) {
        const auto is_gap = [](char c) {
            return c == ',' || c == '\n' || c == ' ' || c == '\r' || c == '\t';
        };
        for (std::size_t at = 0; at < text.size(); ++at) {
            const std::size_t start = at;
            while (at < text.size() && !is_gap(text[at])) ++at;
            if (at > start && !add(text.substr(start, at - start))) return false;
        }
        return true;
    }

    /// What is more than the block needs is only counted.
    bool add_bytes(std::string_view bytes) {
        if (!importer_.may_unpack(bytes.size(), data_.place())) return false;
        const std::uint64_t needed = width_ * height_ * gid_bytes;
        const std::uint64_t kept = std::min(needed, bytes_ + bytes.size());
        gids_.resize((kept + gid_bytes - 1) / gid_bytes);
        for (std::uint64_t at = bytes_; at < kept; ++at) {
            const std::uint32_t byte = static_cast<unsigned char>(bytes[at - bytes_]);
            gids_[at / gid_bytes] |= byte << at % gid_bytes * 8;
        }
        bytes_ += bytes.size();
        return true;
    }

    bool read_base64(std::string_view text) {
        const std::optional<std::string> bytes = decode_base64(text);
        if (!bytes) return refuse("has data that is not base64");
        if (compression_.empty()) return add_bytes(*bytes);
        if (compression_ != "gzip" && compression_ != "zlib" && compression_ != "zstd")
            return refuse(fmt::format("has the unknown compression {}", quote(compression_)),
                          Rule::unsupported);
        const auto unpack = compression_ == "zstd" ? unpack_zstd : unpack_deflate;
        if (unpack(*bytes, [&](std::string_view block) { return add_bytes(block); })) return true;
        return !importer_.is_stopped() &&
               refuse(fmt::format("has {} data that is damaged or cut short", compression_));
    }

    Importer& importer_;
    std::string label_;
    std::string_view encoding_;
    std::string_view compression_;
    TiledElement data_;
    std::uint64_t width_;
    std::uint64_t height_;
    std::vector<std::uint32_t> gids_;
    std::uint64_t bytes_ = 0;
};

}  // namespace

std::vector<Chunk> read_cells(Importer& importer, const TiledElement& layer) {
    const auto index = [](const TiledElement& block, const char* field) {
        return block.integer(field, -farthest_cell, farthest_cell).value_or(0);
    };
    const std::int64_t column = index(layer, "x");
    const std::int64_t row = index(layer, "y");
    const TiledElement data = layer.child("data");
    const TiledElement format = layer.is_xml() ? data : layer;
    const std::vector<TiledElement> blocks = format.children("chunk", "chunks");

    std::vector<Chunk> chunks;
    const auto read = [&](const TiledElement& block, const TiledElement& cells, std::int64_t x,
                          std::int64_t y) {
        std::optional<Chunk> chunk = BlockReader(importer, layer, format, block, cells).read();
        if (!chunk) return false;
        chunk->column = x;
        chunk->row = y;
        chunks.push_back(std::move(*chunk));
        return true;
    };
    for (const TiledElement& block : blocks) {
        const TiledElement cells =
            block.is_xml() || !block.child("data") ? block : block.child("data");
        if (!read(block, cells, column + index(block, "x"), row + index(block, "y"))) break;
    }
    // An infinite map's layer that has no tiles keeps the map's size, but has no data.
    const bool has_cells =
        !data.xml().first_child().empty() || data.json().size() > 0 || !data.json().text().empty();
    if (blocks.empty() && has_cells) read(layer, data, column, row);
    return chunks;
}

}  // namespace shapekit::tiled
