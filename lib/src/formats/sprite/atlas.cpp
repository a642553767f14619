#include "formats/sprite/atlas.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "base/findings.h"
#include "formats/foreign.h"
#include "formats/import/name_selector.h"
#include "formats/import/xml.h"
#include "formats/native/tree.h"
#include "formats/sprite/image.h"

// Sprite atlases: a body for each frame, of its solid pixels or of the slices that are selected.

namespace shapekit {
namespace {

/// Renaming an atlas and its image leaves the old name in the atlas, so the atlas's own is tried.
std::optional<ImportedFile> open_sheet(Importer& importer, const ImportedFile& file,
                                       const AtlasSheet& sheet, bool is_only_one) {
    FileRequest request{.path = sheet.image,
                        .named_at = sheet.place,
                        .what = "image",
                        .if_unreadable = Severity::off,
                        .help = "put the sheet's image beside the atlas",
                        .as_bytes = true};
    if (const std::optional<ImportedFile> image = importer.open(request)) return image;
    const std::string stem = std::filesystem::path(file.path).stem().string();
    const std::string bare = sheet.image.substr(sheet.image.find_last_of("/\\") + 1);
    for (const std::string& path : {bare, stem + ".png", stem + ".webp"}) {
        request.path = path;
        const std::optional<ImportedFile> image = importer.open(request);
        if (image && !sheet.image.empty())
            importer.warn(Rule::missing_file, sheet.place,
                          fmt::format("there is no image {}; {} is read in its place",
                                      quote(sheet.image), quote(path)),
                          "export the atlas again, or correct the name in it");
        if (image) return image;
        if (!is_only_one) break;
    }
    const std::string wanted = sheet.image.empty() ? stem + ".png" : sheet.image;
    request.path = wanted;
    request.if_unreadable = Severity::error;
    return importer.open(request);
}

void add_sheet(Importer& importer, const ImportedFile& image, const AtlasSheet& sheet) {
    const std::optional<AlphaMask> mask = read_mask(importer, image);
    if (!mask || !importer.may_unpack(mask->solid.size(), sheet.place)) return;
    const Vec2 size{static_cast<double>(mask->width), static_cast<double>(mask->height)};
    if (sheet.size != Vec2{} && sheet.size != size)
        importer.warn(Rule::bad_value, sheet.place,
                      fmt::format("the atlas is for an image of {} by {}, but this one is {} by {}",
                                  sheet.size.x, sheet.size.y, size.x, size.y),
                      "export the atlas and its image again, together");
    add_frames(importer, *mask, sheet.frames);
}

/// Null where the slice is not shown.
const AtlasSlice::Key* key_at(const AtlasSlice& slice, std::size_t frame) {
    const auto after = slice.keys.upper_bound(frame);
    if (after == slice.keys.begin()) return nullptr;
    const AtlasSlice::Key& key = std::prev(after)->second;
    return key.box.size.x > 0 && key.box.size.y > 0 ? &key : nullptr;
}

/// Aseprite keeps pivots in slices.
void take_pivots(std::span<const AtlasSlice> slices, std::vector<SpriteFrame>& frames) {
    for (const AtlasSlice& slice : slices) {
        for (std::size_t i = 0; i < frames.size(); ++i) {
            const AtlasSlice::Key* key = key_at(slice, i);
            if (key != nullptr && !frames[i].pivot) frames[i].pivot = key->pivot;
        }
    }
}

void add_slices(Importer& importer, std::span<const AtlasSlice> slices,
                std::span<const SpriteFrame> frames) {
    for (std::size_t i = 0; i < frames.size() && !importer.is_stopped(); ++i) {
        const Affine transform = frame_to_body(importer, frames[i]);
        std::vector<Figure> boxes;
        for (const AtlasSlice& slice : slices) {
            if (const AtlasSlice::Key* key = key_at(slice, i))
                boxes.push_back({.form = key->box, .transform = transform, .place = slice.place});
        }
        importer.add_body({.name = frames[i].name, .place = frames[i].place}, importer.cut(boxes));
    }
}

/// With its layers split, Aseprite calls a frame "hero (layer) 3".
void select_layers(Importer& importer, Atlas& atlas) {
    NameSelector selector(importer, ImportOption::layer);
    if (!selector.is_made()) return;
    std::erase_if(atlas.layers, [&](const std::string& name) { return !selector.names({name}); });
    if (!selector.check()) return;
    const auto is_unselected = [&](const SpriteFrame& frame) {
        return std::ranges::none_of(atlas.layers, [&](const std::string& layer) {
            return frame.name.find('(' + layer + ')') != std::string::npos;
        });
    };
    for (AtlasSheet& sheet : atlas.sheets) {
        std::erase_if(sheet.frames, is_unselected);
        if (sheet.frames.empty())
            importer.error(
                Rule::unknown_name, {}, "no frame is of a selected layer alone",
                "export the sheet with Split Layers, and ({layer}) in the frames' names");
    }
}

void add_atlas(Importer& importer, const ImportedFile& file, Atlas atlas,
               const Findings& findings) {
    NameSelector classes(importer, ImportOption::class_name);
    for (AtlasSheet& sheet : atlas.sheets) {
        if (!importer.may_add({.nodes = atlas.slices.size() * sheet.frames.size()}, {})) return;
        take_pivots(atlas.slices, sheet.frames);
    }
    if (!classes.is_made()) select_layers(importer, atlas);
    if (!classes.is_made() && !atlas.slices.empty())
        importer.set_aside("slice", atlas.slices.front().place, atlas.slices.size(),
                           "--class NAME takes a slice's box in place of each frame's pixels");
    std::erase_if(atlas.slices, [&](const auto& slice) { return !classes.names({slice.name}); });
    if (has_errors(findings) || !classes.check()) return;
    for (const AtlasSheet& sheet : atlas.sheets) {
        if (importer.is_stopped() || sheet.frames.empty()) continue;
        if (classes.is_made()) {
            add_slices(importer, atlas.slices, sheet.frames);
        } else if (const auto image = open_sheet(importer, file, sheet, atlas.sheets.size() == 1)) {
            add_sheet(importer, *image, sheet);
        }
    }
}

}  // namespace

bool is_atlas(const FileContent& file) {
    if (const std::string_view root = xml_root_name(file); !root.empty())
        return root == "TextureAtlas";
    if (!is_foreign_json(file)) return false;
    if (!file.document()) return file.has_key("frames") && file.has_key("frame");
    const Node root = file.document()->root();
    const Node frames = root["textures"] ? root["textures"].item(0)["frames"] : root["frames"];
    return frames.item(0)["frame"].is_map() || (frames && root["meta"]["image"]);
}

void read_atlas(Reading& reading) {
    Importer importer(reading, YAxis::down);
    importer.use(ImportOption::origin);
    if (const std::optional<ImportedFile> file = importer.main_file()) {
        const auto read =
            reading.file().start().starts_with('<') ? read_xml_atlas : read_json_atlas;
        Atlas atlas = read(importer, *file);
        if (!has_errors(reading.findings))
            add_atlas(importer, *file, std::move(atlas), reading.findings);
    }
    importer.finish();
}

}  // namespace shapekit
