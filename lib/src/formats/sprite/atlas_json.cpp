#include <algorithm>

#include "formats/import/json.h"
#include "formats/sprite/atlas.h"

namespace shapekit {
namespace {

class JsonAtlasReader {
public:
    JsonAtlasReader(Importer& importer, JsonFile& file)
        : importer_(importer), file_(file), reader_(file.reader()) {}

    Atlas run(Node root) {
        Atlas atlas;
        const Node meta = root["meta"];
        for (const Node texture : file_.maps(root["textures"]))
            atlas.sheets.push_back(sheet(texture, texture));
        if (!root["textures"]) atlas.sheets.push_back(sheet(root, meta));
        for (const Node each : file_.maps(meta["slices"])) atlas.slices.push_back(slice(each));
        for (const Node layer : file_.maps(meta["layers"]))
            atlas.layers.emplace_back(layer["name"].text());
        for (const Node others : {meta["related_multi_packs"], meta["relatedMultiPacks"]})
            importer_.set_aside("related atlas", file_.place(others), others.size(),
                                "give each sheet's atlas as a file of its own");
        return atlas;
    }

private:
    Vec2 pair(Node map, std::string_view x, std::string_view y) {
        if (!reader_.map(map)) return {};
        return {reader_.coordinate(reader_.required(map, x)).value_or(0),
                reader_.coordinate(reader_.required(map, y)).value_or(0)};
    }

    static bool is_given(Node node) { return node && !node.is_null(); }

    SheetArea area(Node frame) {
        const Node rect = reader_.required(frame, "frame");
        if (!reader_.map(rect)) return {};
        const auto pixels = [&](std::string_view key) {
            return static_cast<std::size_t>(
                reader_.integer(reader_.required(rect, key), 0, longest_sheet_side).value_or(0));
        };
        SheetArea area{pixels("x"), pixels("y"), pixels("w"), pixels("h"),
                       reader_.boolean(frame["rotated"]).value_or(false)};
        if (area.is_rotated) std::swap(area.width, area.height);
        return area;
    }

    /// Those of a sprite that is packed by its outline.
    std::vector<std::array<Vec2, 3>> triangles(Node frame) {
        std::vector<std::array<Vec2, 3>> all;
        const Node points = frame["verticesUV"];
        const auto last = static_cast<std::int64_t>(points.size()) - 1;
        for (const Node corners : file_.items(frame["triangles"])) {
            if (!reader_.required(frame, "verticesUV")) break;
            if (!reader_.tuple(corners, 3, "[a, b, c]")) break;
            std::array<Vec2, 3>& triangle = all.emplace_back();
            for (std::size_t i = 0; i < 3; ++i) {
                const auto index = reader_.integer(corners.item(i), 0, last).value_or(0);
                triangle.at(i) =
                    reader_.vector(points.item(static_cast<std::size_t>(index))).value_or(Vec2{});
            }
        }
        return all;
    }

    SpriteFrame frame(std::string_view name, Node node) {
        SpriteFrame frame{std::string(name), file_.place(node), area(node)};
        Vec2 kept{static_cast<double>(frame.area.width), static_cast<double>(frame.area.height)};
        if (frame.area.is_rotated) kept = {kept.y, kept.x};
        frame.size = kept;
        if (const Node trim = node["spriteSourceSize"]; is_given(trim)) {
            // Aseprite's inner padding lies all round the sprite, within its `frame`.
            frame.size = trim["w"] ? pair(trim, "w", "h") : kept;
            const Vec2 padding = (kept - frame.size) / 2;
            frame.offset =
                pair(trim, "x", "y") - Vec2{std::max(padding.x, 0.0), std::max(padding.y, 0.0)};
        }
        if (is_given(node["sourceSize"])) frame.size = pair(node["sourceSize"], "w", "h");
        for (const Node pivot : {node["pivot"], node["anchor"]})
            if (is_given(pivot)) frame.pivot = Affine::scaling(frame.size)(pair(pivot, "x", "y"));
        frame.triangles = triangles(node);
        return frame;
    }

    AtlasSheet sheet(Node holder, Node about) {
        AtlasSheet sheet{std::string(about["image"].text()), file_.place(about["image"])};
        if (is_given(about["size"])) sheet.size = pair(about["size"], "w", "h");
        const Node frames = reader_.required(holder, "frames");
        if (!frames.is_map() && !reader_.list(frames)) return sheet;
        for (std::size_t i = 0; i < frames.size(); ++i) {
            const Node node = frames.item(i);
            if (!reader_.map(node)) continue;
            const Node name = node["filename"] ? node["filename"] : node["name"];
            sheet.frames.push_back(frame((frames.is_map() ? frames.key(i) : name).text(), node));
        }
        return sheet;
    }

    AtlasSlice slice(Node node) {
        AtlasSlice slice{std::string(node["name"].text()), file_.place(node)};
        for (const Node key : file_.maps(node["keys"])) {
            const Node bounds = reader_.required(key, "bounds");
            const Vec2 corner = pair(bounds, "x", "y");
            const Vec2 size = pair(bounds, "w", "h");
            const auto first = reader_.integer(key["frame"], 0).value_or(0);
            AtlasSlice::Key& kept = slice.keys[static_cast<std::size_t>(first)];
            kept.box = {corner + size / 2, size};
            if (is_given(key["pivot"])) kept.pivot = corner + pair(key["pivot"], "x", "y");
        }
        return slice;
    }

    Importer& importer_;
    JsonFile& file_;
    DocumentReader& reader_;
};

}  // namespace

Atlas read_json_atlas(Importer& importer, const ImportedFile& file) {
    JsonFile json(importer, file);
    Atlas atlas;
    if (!json.root()) return atlas;
    if (json.reader().map(json.root())) atlas = JsonAtlasReader(importer, json).run(json.root());
    // Some of TexturePacker's exporters write `version` twice, and engines read their files.
    Findings findings = json.reader().take_findings();
    for (Finding& finding : findings) {
        if (finding.rule != Rule::duplicate_key) continue;
        finding.severity = Severity::warning;
        finding.help = "the first is read; keep one of them";
    }
    importer.report(std::move(findings));
    return atlas;
}

}  // namespace shapekit
