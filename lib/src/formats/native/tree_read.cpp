#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "base/findings.h"
#include "base/limits.h"
#include "base/unicode.h"
#include "formats/materials.h"
#include "formats/native/text_tokens.h"
#include "formats/native/tree.h"
#include "formats/one_way.h"
#include "geometry/vector.h"
#include "text/document_reader.h"

namespace shapekit {
namespace {

template <class... Text>
constexpr auto with_material(Text... text) {
    return words(text..., "density", "friction", "restitution", "sensor", "one_way",
                 "surface_velocity");
}

constexpr auto root_keys = words("version", "y_axis", "max_vertices", "bodies", "$schema");
constexpr auto body_keys = with_material("name", "shapes", "type", "position", "angle");
constexpr auto circle_keys = with_material("type", "radius", "center");
constexpr auto box_keys = with_material("type", "size", "center", "scale", "angle");
constexpr auto polygon_keys = with_material("type", "vertices", "offset", "scale", "angle");
constexpr auto any_shape_keys =
    with_material("type", "radius", "size", "vertices", "center", "offset", "scale", "angle");
constexpr auto shape_types = words("circle", "box", "poly", "polygon");

/// From where a node starts to where its last value does.
Extent extent_of(Node node) {
    std::uint32_t end = node.offset();
    for (Node last = node; last.size() > 0;) {
        last = last.item(last.size() - 1);
        end = std::max(end, last.offset());
    }
    return {node.offset(), end + 1};
}

/// Where keys are repeated and, if any is, the aliases that might bring it elsewhere. Sorted.
std::vector<std::size_t> repeat_offsets(const Document& document) {
    std::vector<std::size_t> offsets;
    for (const Flaw& flaw : document.flaws()) offsets.push_back(flaw.offset);
    if (offsets.empty()) return offsets;
    const std::string_view text = document.source();
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] == '*') offsets.push_back(at);
    }
    std::ranges::sort(offsets);
    return offsets;
}

class TreeReader {
public:
    TreeReader(Reading& reading, const Document& document)
        : reading_(reading),
          reader_(document),
          root_(document.root()),
          repeats_(repeat_offsets(document)) {}

    void run() {
        if (root_.is_null() || !is_readable()) return;
        reader_.map(root_, root_keys);
        const std::size_t before = reader_.count();
        const auto y_axis = reader_.choice<YAxis>(root_["y_axis"], y_axis_words);
        const auto max_vertices =
            reader_.integer(root_["max_vertices"], least_max_vertices, greatest_max_vertices);
        reading_.record(y_axis, max_vertices);
        // Without the right standard, faults of winding and of size might not be faults.
        if (reader_.count() != before || is_standard_in_doubt())
            reading_.ignore({Rule::winding, Rule::vertex_limit});

        const Node bodies = reader_.required(root_, "bodies");
        if (reader_.list(bodies)) {
            if (!is_within_limits(bodies)) return;
            for (std::size_t i = 0; i < bodies.size(); ++i)
                read_body(bodies.item(i), bodies.item(i + 1));
        }
        append(reading_.findings, reader_.take_findings());
    }

private:
    bool is_standard_in_doubt() const {
        if (reader_.is_in_doubt(root_, "y_axis") || reader_.is_in_doubt(root_, "max_vertices"))
            return true;
        for (std::size_t i = 0; i < root_.size(); ++i) {
            const std::string_view key = root_.key(i).text();
            const std::string_view meant = nearest(key, words("y_axis", "max_vertices"));
            if (!meant.empty() && meant != key) return true;
        }
        return false;
    }

    /// One finding, rather than one a key, for a document of another kind or a later version.
    bool is_readable() {
        const auto refuse = [&](Node node, std::string message, std::string help) {
            reading_.report(reading_.source().finding(Rule::unsupported, node.offset(),
                                                      std::move(message), std::move(help)));
            return false;
        };
        bool has_bodies = false;
        bool has_others = false;
        for (std::size_t i = 0; root_.is_map() && i < root_.size(); ++i) {
            const std::string_view meant = nearest(root_.key(i).text(), root_keys);
            has_bodies = has_bodies || meant == "bodies";
            has_others = has_others || meant.empty();
        }
        if (!root_.is_map() || (has_others && !has_bodies)) {
            return refuse(root_,
                          "this document is not a shape asset, nor of another format that is read",
                          "an asset is a map with 'version' and a list of 'bodies'; "
                          "'shapekit convert --help' lists the other formats");
        }
        const std::int64_t version = reader_.integer(root_["version"], 1).value_or(1);
        if (version == latest_asset_version) reading_.asset.version = latest_asset_version;
        says_version_1_ = number_in(root_["version"]) == 1;
        return version <= latest_asset_version ||
               refuse(root_["version"],
                      fmt::format("the file is of the later version {}, and this shapekit reads "
                                  "up to version {}",
                                  version, latest_asset_version),
                      "use a later shapekit");
    }

    bool is_within_limits(Node bodies) {
        std::size_t shapes = 0;
        for (std::size_t i = 0; i < bodies.size(); ++i) shapes += bodies.item(i)["shapes"].size();
        if (shapes > limits::shapes) reading_.refuse_count(limits::shapes, "shapes");
        if (bodies.size() > limits::bodies) reading_.refuse_count(limits::bodies, "bodies");
        return shapes <= limits::shapes && bodies.size() <= limits::bodies;
    }

    std::string_view read_name(Node body) {
        const Node node = reader_.required(body, "name");
        const std::optional<std::string_view> name = node ? reader_.text(node) : std::nullopt;
        if (!name) return {};
        if (name->empty() || !is_utf8(*name)) {
            reader_.expected(node, "UTF-8 text that is not empty");
        } else if (!names_.insert(*name).second) {
            reader_.report(Rule::duplicate_key, node, "an earlier body is called " + quote(*name),
                           "give each body a name of its own");
        }
        return *name;
    }

    /// Whether a key is repeated from `node` on and before `next`, which is absent at the end.
    bool has_repeat(Node node, Node next) const {
        const auto repeat = std::ranges::lower_bound(repeats_, std::size_t{node.offset()});
        return repeat != repeats_.end() &&
               (next.offset() <= node.offset() || *repeat < next.offset());
    }

    void read_body(Node node, Node next_body) {
        if (!reader_.map(node, body_keys)) return;
        AssetBody body{.name = std::string(read_name(node))};
        if (!reading_.wants(body.name)) return;
        body.type = reader_.choice<BodyType>(node["type"], body_type_words);
        body.pose = {reader_.vector(node["position"]).value_or(Vec2{}),
                     reader_.coordinate(node["angle"]).value_or(0)};
        const Vec2 up{0, reading_.asset.y_axis == YAxis::up ? 1.0 : -1.0};
        up_ = Rotation::of(-body.pose.angle)(up) + Vec2{};
        body.material = read_material(node);

        const Node shapes = reader_.required(node, "shapes");
        const bool is_list = reader_.list(shapes);
        Survey survey = reading_.new_survey();
        for (std::size_t i = 0; is_list && i < shapes.size(); ++i) {
            const Node shape = shapes.item(i);
            const std::size_t before = reader_.count();
            const std::optional<ShapeKind> kind = read_shape(shape);
            const Material material = read_material(shape);
            if (!kind) continue;
            std::uint64_t salt = digest(material);
            if (reader_.count() != before ||
                has_repeat(shape, i + 1 < shapes.size() ? shapes.item(i + 1) : next_body)) {
                reading_.doubt(extent_of(shape));
                salt += i + 1;  // What was not understood may be what sets it apart.
            }
            survey.add({*kind, numbers_}, extent_of(shape), salt);
            if (material == Material{} && body.shape_materials.empty()) continue;
            body.shape_materials.resize(survey.size());
            body.shape_materials.back() = material;
        }
        reading_.add_body(std::move(body), {&survey, 1}, extent_of(node),
                          !is_list || shapes.size() > 0);
    }

    Material read_material(Node node) {
        for (const std::string_view key : {"one_way", "surface_velocity"}) {
            if (!node[key]) continue;
            reading_.asset.version = latest_asset_version;
            if (!std::exchange(says_version_1_, false)) continue;
            reader_.report(Rule::bad_value, node[key],
                           quote(key) + " is a key of version 2, and the file says version 1",
                           "change its version to 2");
        }
        return {reader_.number(node["density"], zero_or_more),
                reader_.number(node["friction"], zero_or_more),
                reader_.number(node["restitution"], zero_to_one),
                reader_.boolean(node["sensor"]),
                read_one_way(reader_, node["one_way"], up_),
                reader_.vector(node["surface_velocity"])};
    }

    /// Leaves its numbers in `numbers_`. Nothing if any could not be read.
    std::optional<ShapeKind> read_shape(Node node) {
        const std::optional<std::size_t> type = reader_.choice(node["type"], shape_types);
        if (!type) {
            if (reader_.map(node, any_shape_keys)) reader_.required(node, "type");
            return std::nullopt;
        }
        const auto kind = static_cast<ShapeKind>(std::min<std::size_t>(*type, 2));
        numbers_.clear();
        complete_ = true;
        if (kind == ShapeKind::circle) {
            reader_.map(node, circle_keys);
            take_number(required(node, "radius"));
            take_pair(node["center"]);
        } else if (kind == ShapeKind::box) {
            reader_.map(node, box_keys);
            take_pair(required(node, "size"));
            take_placement(node, "center");
        } else {
            reader_.map(node, polygon_keys);
            take_placement(node, "offset");
            const Node vertices = required(node, "vertices");
            complete_ = reader_.list(vertices) && complete_;
            // A flat list of numbers is one mistake.
            for (std::size_t i = 0; vertices.is_list() && i < vertices.size(); ++i) {
                if (!take_pair(vertices.item(i))) break;
            }
        }
        return complete_ ? std::optional{kind} : std::nullopt;
    }

    Node required(Node parent, std::string_view key) {
        const Node node = reader_.required(parent, key);
        if (!node) complete_ = false;
        return node;
    }

    void take_number(Node node, double fallback = 0) {
        const std::optional<double> number = reader_.unchecked_number(node);
        if (node && !number) complete_ = false;
        numbers_.push_back(number.value_or(fallback));
    }

    /// Says whether `node` is absent or has the form of a pair.
    bool take_pair(Node node, double fallback = 0) {
        if (node.is_map()) {
            reader_.map(node, words("x", "y"));
            take_number(required(node, "x"));
            take_number(required(node, "y"));
            return true;
        }
        if (node && !reader_.tuple(node, 2, "two numbers, [x, y]")) {
            complete_ = false;
            return false;
        }
        take_number(node.item(0), fallback);
        take_number(node.item(1), fallback);
        return true;
    }

    void take_placement(Node node, std::string_view offset_key) {
        take_pair(node[offset_key]);
        take_pair(node["scale"], 1);
        take_number(node["angle"]);
    }

    Reading& reading_;
    DocumentReader reader_;
    Node root_;
    std::vector<std::size_t> repeats_;
    std::unordered_set<std::string_view> names_;
    std::vector<double> numbers_;
    bool complete_ = true;
    bool says_version_1_ = false;  ///< Until that is reported. A file without a version may be 2.
    Vec2 up_;                      ///< On the screen, in the frame of the body being read.
};

std::string_view past_json_comments(std::string_view text) {
    while (text.starts_with("/*") || text.starts_with("//")) {
        const std::size_t end =
            text[1] == '*' ? std::min(text.find("*/", 2), text.size()) + 2 : line_end(text, 0);
        text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n", end), text.size()));
    }
    return text;
}

}  // namespace

Opening opening_of(const FileContent& file) {
    const Result<std::string_view>& text = file.text();
    if (!text) return Opening::other;
    const Token first = next_token(*text, 0);
    if (keyword_kind(first.text)) return Opening::shape;
    for (std::size_t at = 0; at < first.begin; ++at) {
        if (starts_comment(*text, at)) at = line_end(*text, at);
        if (text->substr(at).starts_with('{')) return Opening::brace;
    }
    const std::string_view word = first.text;
    if (word.starts_with("/*"))
        return past_json_comments(text->substr(first.begin)).starts_with('{') ? Opening::brace
                                                                              : Opening::other;
    if (word == "---" || word == "%YAML") return Opening::asset_key;
    // A key in quotes may have spaces.
    const bool is_quoted = word.starts_with('"') || word.starts_with('\'');
    const std::size_t close = is_quoted ? text->find(word[0], first.begin + 1) : first.end() - 1;
    if (word.find(':') == std::string_view::npos &&
        (close >= text->size() || !next_token(*text, close + 1).text.starts_with(':')))
        return Opening::other;
    const std::string_view key = word.substr(0, word.find(':'));
    return nearest(key, root_keys).empty() ? Opening::other_key : Opening::asset_key;
}

bool is_json_asset(const FileContent& file) {
    const Opening opening = opening_of(file);
    return opening == Opening::brace ||
           ((opening == Opening::other || opening == Opening::other_key) && file.is_named(".json"));
}

bool is_yaml_asset(const FileContent& file) {
    const Opening opening = opening_of(file);
    return opening == Opening::asset_key ||
           (opening != Opening::shape && (file.is_named(".yaml") || file.is_named(".yml")));
}

bool is_foreign_json(const FileContent& file) {
    if (opening_of(file) != Opening::brace) return false;
    if (!file.document()) return !file.has_key("bodies");
    const Node first = file.document()->root().key(0);
    const bool starts_as_asset = std::ranges::find(root_keys, first.text()) != root_keys.end();
    return first.is_quoted() && !(starts_as_asset && file.has_key("bodies"));
}

void read_tree(Reading& reading) {
    const Result<Document>& document = reading.file().document();
    if (!document) {
        append(reading.findings, document.error().findings);
        return;
    }
    reading.use_text(document->source());
    TreeReader(reading, *document).run();
}

}  // namespace shapekit
