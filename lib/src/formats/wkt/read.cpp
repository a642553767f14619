#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/limits.h"
#include "base/words.h"
#include "check/outline.h"
#include "formats/foreign.h"
#include "formats/import/importer.h"
#include "geometry/piece.h"
#include "polygon/region.h"

// Well-known text, of OGC Simple Feature Access, with the SRID of PostGIS.

namespace shapekit {
namespace {

enum class Geometry : std::uint8_t { point, line, polygon, collection, curved };

struct Tag {
    std::string_view word;
    Geometry geometry = Geometry::point;
    bool is_list = false;
};

constexpr auto tags = std::to_array<Tag>({
    {"polygon", Geometry::polygon},
    {"multipolygon", Geometry::polygon, true},
    {"triangle", Geometry::polygon},
    {"tin", Geometry::polygon, true},
    {"polyhedralsurface", Geometry::polygon, true},
    {"linestring", Geometry::line},
    {"linearring", Geometry::line},
    {"multilinestring", Geometry::line, true},
    {"point", Geometry::point},
    {"multipoint", Geometry::point, true},
    {"geometrycollection", Geometry::collection, true},
    {"circularstring", Geometry::curved},
    {"compoundcurve", Geometry::curved},
    {"curvepolygon", Geometry::curved},
    {"multicurve", Geometry::curved},
    {"multisurface", Geometry::curved},
});

bool is_dimension_word(std::string_view word) { return word == "z" || word == "m" || word == "zm"; }

/// `word` is in lower case, and may end in its dimensions.
const Tag* tag_of(std::string_view word) {
    for (const Tag& tag : tags) {
        if (word == tag.word ||
            (word.starts_with(tag.word) && is_dimension_word(word.substr(tag.word.size()))))
            return &tag;
    }
    return nullptr;
}

/// Whether a hole leaves the outline or overlaps another, though no ring meets itself.
bool has_stray_hole(std::span<const Ring> rings) {
    const auto is_simple = [](const Ring& ring) { return analyse(ring).is_simple(); };
    if (rings.size() < 2 || !std::ranges::all_of(rings, is_simple)) return false;
    const double outer = std::abs(signed_area(rings.front()));
    double expected = outer;
    for (const Ring& hole : rings.subspan(1)) expected -= std::abs(signed_area(hole));
    const std::optional<Region> region = region_of(rings, Winding::odd);
    return region && std::abs(area_of(*region) - expected) > 1e-9 * outer;
}

class WktParser {
public:
    WktParser(Importer& importer, std::string_view text) : importer_(importer), text_(text) {}

    /// None if the text is reported to be at fault.
    std::vector<Figure> run() && {
        for (advance(); !token_.empty();) {
            if (!(token_.starts_with("srid") ? skip_srid() : accept(";") || geometry(1))) return {};
        }
        return std::move(figures_);
    }

private:
    void advance() {
        start_ = std::min(text_.find_first_not_of(" \t\r\n", end_), text_.size());
        end_ = std::min(text_.find_first_of(" \t\r\n(),;", start_), text_.size());
        if (end_ == start_ && end_ < text_.size()) ++end_;
        token_ = lower_case(text_.substr(start_, end_ - start_));
    }

    Place here() const { return {0, static_cast<std::uint32_t>(start_)}; }

    bool accept(std::string_view token) {
        if (token_ != token) return false;
        advance();
        return true;
    }

    bool refuse(Rule rule, std::string message, std::string help = {}) {
        importer_.error(rule, here(), std::move(message), std::move(help));
        return false;
    }

    bool unexpected(std::string_view wanted, std::string help = {}) {
        const std::string seen =
            token_.empty() ? "the end of the file" : quote(text_.substr(start_, end_ - start_));
        return refuse(Rule::syntax, fmt::format("expected {}, and found {}", wanted, seen),
                      std::move(help));
    }

    bool skip_srid() {
        advance();
        while (token_.starts_with('=') || parse_number(token_)) advance();
        return accept(";") || unexpected("';' after the SRID");
    }

    /// `EMPTY`, or what `item` reads, between brackets and commas.
    bool list(const auto& item) {
        if (accept("empty")) return true;
        if (!accept("(")) return unexpected("'('");
        for (bool more = true; more; more = accept(",")) {
            if (!item()) return false;
        }
        return accept(")") || unexpected("',' or ')'");
    }

    bool point(Ring& points) {
        std::array<double, 4> values{};
        std::size_t count = 0;
        for (const std::size_t most = dimensions_ == 0 ? 4 : dimensions_; count < most; ++count) {
            const std::optional<double> value = parse_number(token_);
            if (!value) break;
            if (count < 2 && !(std::abs(*value) <= limits::coordinate))
                return refuse(std::isfinite(*value) ? Rule::limit : Rule::non_finite,
                              quote(token_) + " is beyond the limit of 1e9 on coordinates");
            values.at(count) = *value;
            advance();
        }
        if (count < std::max<std::size_t>(dimensions_, 2))
            return unexpected("a number", "every point of a geometry has as many as the first");
        dimensions_ = count;
        importer_.set_aside("Z or M coordinate", here(), count - 2);
        points.push_back({values[0], values[1]});
        return true;
    }

    bool points(Ring& ring) {
        return list([&] { return point(ring); });
    }

    bool polygon() {
        const Place place = here();
        std::vector<Ring> rings;
        if (!list([&] { return points(rings.emplace_back()); })) return false;
        std::erase(rings, Ring{});
        if (rings.empty()) importer_.passed("empty polygon");
        const std::string label = fmt::format("polygon {}", ++polygons_);
        if (has_stray_hole(rings))
            importer_.guess(Rule::self_intersecting, place,
                            label +
                                ": a hole overlaps the outside or another hole, and the rings "
                                "are filled even-odd",
                            "keep the holes apart, and within the first ring");
        figures_.push_back({.form = fill_of(rings), .place = place, .label = label});
        return true;
    }

    /// A point or a line. The points of a MULTIPOINT may go without their brackets.
    bool chain(Geometry kind) {
        const Place place = here();
        Ring ring;
        const bool is_bare = kind == Geometry::point && parse_number(token_);
        if (!(is_bare ? point(ring) : points(ring))) return false;
        if (kind == Geometry::point) {
            importer_.set_aside("point", place, ring.size());
        } else if (!ring.empty()) {
            Figure& line = figures_.emplace_back();
            line.form = Stroke{{contour_of(ring, false)}};
            line.place = place;
        }
        return true;
    }

    bool geometry(std::size_t depth) {
        if (depth > limits::nesting)
            return refuse(Rule::limit, "the nesting is deeper than the limit of 128");
        const Tag* tag = tag_of(token_);
        if (tag == nullptr) {
            std::array<std::string_view, tags.size()> words;
            std::ranges::transform(tags, words.begin(), &Tag::word);
            return unexpected("a geometry, such as POLYGON", suggestion(token_, words));
        }
        if (tag->geometry == Geometry::curved)
            return refuse(Rule::unsupported,
                          fmt::format("the curved geometry {} is not read", quote(token_)),
                          "export it with straight lines");
        advance();
        if (is_dimension_word(token_)) advance();
        dimensions_ = 0;
        const auto part = [&] {
            if (tag->geometry == Geometry::collection) return geometry(depth + 1);
            return tag->geometry == Geometry::polygon ? polygon() : chain(tag->geometry);
        };
        return tag->is_list ? list(part) : part();
    }

    Importer& importer_;
    std::string_view text_;
    std::size_t start_ = 0;  ///< Of the token, like `end_`.
    std::size_t end_ = 0;
    std::string token_;           ///< In lower case; empty at the end.
    std::size_t dimensions_ = 0;  ///< Of the geometry's points, once one has been read.
    std::size_t polygons_ = 0;
    std::vector<Figure> figures_;
};

}  // namespace

bool is_wkt(const FileContent& file) {
    const std::string start = lower_case(file.start().substr(0, 256));
    const std::string word = start.substr(0, start.find_first_not_of("abcdefghijklmnopqrstuvwxyz"));
    // "polygon 3 ..." is more likely a slip in a `.shape` file.
    const bool has_bracket = start.find('(') < start.find_first_of("0123456789");
    if (tag_of(word) != nullptr) return has_bracket || start.find("empty") != std::string::npos;
    return word == "srid" || (has_bracket && file.is_named(".wkt"));
}

void read_wkt(Reading& reading) {
    Importer importer(reading, std::nullopt);
    if (const std::optional<ImportedFile> file = importer.main_file()) {
        const Cut cut = importer.cut(WktParser(importer, file->text).run());
        if (!cut.shapes.empty()) importer.add_body({}, cut);
    }
    importer.finish();
}

}  // namespace shapekit
