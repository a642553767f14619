#include "formats/unity/sprites.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>

#include "base/words.h"
#include "formats/sprite/origin.h"
#include "polygon/simplify.h"
#include "polygon/trace.h"

namespace shapekit::unity {
namespace {

constexpr std::int64_t first_sprite_id = 21300000;
constexpr std::string_view draw_a_shape = "give it a Custom Physics Shape in Unity's Sprite Editor";

/// `alignment` is 0 for the centre, 1 to 8 around it in reading order, and 9 for the custom pivot.
Vec2 pivot_of(const Property& sprite, std::string_view custom) {
    constexpr auto places = std::to_array<Vec2>(
        {{0.5, 0.5}, {0, 1}, {0.5, 1}, {1, 1}, {0, 0.5}, {1, 0.5}, {0, 0}, {0.5, 0}, {1, 0}});
    const auto alignment = static_cast<std::size_t>(sprite["alignment"].integer());
    return alignment < places.size() ? places.at(alignment) : sprite[custom].vec2({0.5, 0.5});
}

bool may_have_shapes(std::string_view text) {
    for (skip_past(text, "physicsShape:"); !text.empty(); skip_past(text, "physicsShape:"))
        if (!text.starts_with(" []")) return true;
    return false;
}

}  // namespace

SpriteSheet::SpriteSheet(Importer& importer, const ImportedFile& meta)
    : importer_(importer), meta_(meta), block_(meta, meta.text, 1) {
    const Property texture =
        Property(importer, {&block_}, block_.root(importer))["TextureImporter"];
    const Property sheet = texture["spriteSheet"];
    pixels_per_unit_ = texture["spritePixelsToUnits"].number(100);
    if (pixels_per_unit_ <= 0) texture["spritePixelsToUnits"].expected("above 0");
    has_fallback_ = texture["spriteGenerateFallbackPhysicsShape"].flag(true);
    constexpr int multiple = 2;
    if (texture && texture["spriteMode"].integer() != multiple) {
        Sprite whole{.pivot = pivot_of(texture, "spritePivot"),
                     .shape = sheet["physicsShape"].paths(),
                     .place = sheet.place()};
        if (const AlphaMask* mask = image())
            whole.size = {static_cast<double>(mask->width), static_cast<double>(mask->height)};
        sprites_.push_back(std::move(whole));
        positions_[first_sprite_id] = 0;
        return;
    }
    for (const Property& sprite : sheet["sprites"].items()) {
        const Property rect = sprite["rect"];
        positions_.emplace(sprite["internalID"].integer(), sprites_.size());
        sprites_.push_back({sprite["name"].text(),
                            rect.vec2(),
                            {rect["width"].number(), rect["height"].number()},
                            pivot_of(sprite, "pivot"),
                            sprite["physicsShape"].paths(),
                            sprite.place()});
    }
    number_by_name(texture);
}

/// Before Unity 2019 a sprite did not hold its own id.
void SpriteSheet::number_by_name(const Property& texture) {
    std::map<std::string_view, std::size_t> by_name;
    for (std::size_t i = 0; i < sprites_.size(); ++i) by_name.emplace(sprites_[i].name, i);
    const auto number = [&](Node id, Node name) {
        if (const auto found = by_name.find(name.text()); found != by_name.end())
            positions_.emplace(Property(importer_, {&block_}, id).integer(), found->second);
    };
    const Node names = texture["fileIDToRecycleName"].node();
    for (std::size_t i = 0; i < names.size(); ++i) number(names.key(i), names.item(i));
    for (const Property& entry : texture["internalIDToNameTable"].items())
        number(entry["first"].node().item(0), entry["second"].node());
}

const Sprite* SpriteSheet::find(std::int64_t id) const {
    const auto found = positions_.find(id);
    return found == positions_.end() ? nullptr : &sprites_[found->second];
}

const AlphaMask* SpriteSheet::image() {
    if (image_) return image_->solid.empty() ? nullptr : &*image_;
    image_.emplace();
    const std::string name = std::filesystem::path(meta_.path).stem().string();
    if (!lower_case(name).ends_with(".png")) {
        importer_.leave_out("image in a format other than PNG", {meta_.id}, 1,
                            "its size is taken as 0, and its pixels give no outline; use a PNG");
        return nullptr;
    }
    const std::optional<ImportedFile> file =
        importer_.open({.path = name,
                        .named_at = {meta_.id},
                        .what = "image",
                        .help = "keep it beside its .meta file",
                        .as_bytes = true});
    if (!file) return nullptr;
    Result<AlphaMask> mask = decode_alpha_png(file->text, std::string(file->path));
    if (!mask) {
        importer_.report(mask.error().findings);
        return nullptr;
    }
    return &(*image_ = *std::move(mask));
}

/// From the sprite's centre.
std::vector<Ring> SpriteSheet::trace_pixels(const Sprite& sprite) {
    const AlphaMask* mask = image();
    if (mask == nullptr) return {};
    const auto within = [](double at, std::size_t size) {
        return static_cast<std::size_t>(std::clamp(std::round(at), 0.0, static_cast<double>(size)));
    };
    const std::size_t left = within(sprite.corner.x, mask->width);
    const std::size_t right = within(sprite.corner.x + sprite.size.x, mask->width);
    const std::size_t top = within(sprite.corner.y + sprite.size.y, mask->height);
    std::vector<std::uint8_t> pixels;
    for (std::size_t y = within(sprite.corner.y, mask->height); y < top; ++y)
        for (std::size_t x = left; x < right; ++x)
            pixels.push_back(mask->solid[(mask->height - 1 - y) * mask->width + x]);
    if (pixels.empty() || !importer_.may_unpack(pixels.size(), sprite.place)) return {};
    if (std::ranges::find(pixels, 0) != pixels.end())
        importer_.leave_out("outline that Unity generates for a sprite", sprite.place, 1,
                            "the opaque pixels are traced in its place; for an exact match, " +
                                std::string(draw_a_shape));
    const std::optional<Region> traced = trace(pixels, right - left, 100'000);
    if (!traced) {
        importer_.error(Rule::limit, sprite.place,
                        "the sprite's outline has more than the limit of 100,000 corners",
                        std::string(draw_a_shape));
        return {};
    }
    std::vector<Ring> rings = simplify(*traced, {.tolerance = 0.99, .ring_area = 0.05});
    for (Ring& ring : rings)
        for (Vec2& point : ring) point -= sprite.size / 2;
    return rings;
}

std::vector<Ring> SpriteSheet::outline(const Sprite& sprite) {
    std::vector<Ring> rings =
        sprite.shape.empty() && has_fallback_ ? trace_pixels(sprite) : sprite.shape;
    const Vec2 center{sprite.size.x * (0.5 - sprite.pivot.x),
                      sprite.size.y * (0.5 - sprite.pivot.y)};
    for (Ring& ring : rings)
        for (Vec2& point : ring) point = (point + center) / pixels_per_unit_;
    return rings;
}

void add_sprites(Importer& importer, const ImportedFile& meta) {
    importer.use(ImportOption::origin);
    if (!may_have_shapes(meta.text)) {
        if (meta.text.find("spriteSheet:") != std::string_view::npos)
            importer.set_aside("image without physics shapes", {meta.id}, 1,
                               std::string(draw_a_shape) + ", or read the image itself");
        return;
    }
    const SpriteSheet sheet(importer, meta);
    const std::string image = std::filesystem::path(meta.path).stem().stem().string();
    for (const Sprite& sprite : sheet.sprites()) {
        if (sprite.shape.empty()) {
            importer.set_aside("sprite without a physics shape", sprite.place, 1, draw_a_shape);
            continue;
        }
        const Vec2 size = sprite.size;
        const Vec2 pivot{size.x * sprite.pivot.x, size.y * (1 - sprite.pivot.y)};
        const Vec2 from_top = frame_origin(importer, size, pivot, sprite.place);
        const Vec2 origin{from_top.x, size.y - from_top.y};
        const Figure figure{fill_of(sprite.shape),
                            Affine::translation(size / 2 - origin),
                            {},
                            sprite.place,
                            "sprite " + quote(sprite.name)};
        const bool is_on_sheet = importer.options().origin.empty();
        importer.add_body({.name = sprite.name.empty() ? image : std::string(sprite.name),
                           .pose = {is_on_sheet ? sprite.corner + origin : Vec2{}},
                           .place = sprite.place},
                          importer.cut({&figure, 1}));
    }
}

}  // namespace shapekit::unity
