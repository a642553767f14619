#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/words.h"
#include "formats/import/xml.h"
#include "formats/sprite/atlas.h"

namespace shapekit {
namespace {

/// The attributes of one element. One that is at fault is reported, and then counts as absent.
class AtlasElement {
public:
    AtlasElement(Importer& importer, const XmlFile& file, pugi::xml_node node)
        : importer_(importer), node_(node), place_(file.place(node)) {}

    Place place() const { return place_; }
    std::string_view text(const char* key) const { return node_.attribute(key).value(); }

    std::optional<double> number(const char* key) const {
        const std::optional<double> value = parse_number(text(key));
        if (value && std::abs(*value) <= longest_sheet_side) return value;
        if (!text(key).empty()) refuse(key, "a number of pixels");
        return {};
    }

    Vec2 pair(const char* x, const char* y) const {
        return {number(x).value_or(0), number(y).value_or(0)};
    }

    /// Adobe Animate may write fractions, which are rounded.
    std::size_t pixels(const char* key) const {
        const std::optional<double> value = number(key);
        if (text(key).empty() || value < 0.0) refuse(key, "a number of pixels");
        return static_cast<std::size_t>(std::max(std::round(value.value_or(0)), 0.0));
    }

    bool flag(const char* key) const {
        const std::string word = lower_case(text(key));
        if (word == "true" || word == "1") return true;
        if (!word.empty() && word != "false" && word != "0") refuse(key, "true or false");
        return false;
    }

private:
    void refuse(const char* key, std::string_view what) const {
        importer_.error(Rule::bad_value, place_,
                        fmt::format("`{}` is {}, but must be {}", key,
                                    text(key).empty() ? "missing" : quote(text(key)), what));
    }

    Importer& importer_;
    pugi::xml_node node_;
    Place place_;
};

SpriteFrame sub_texture(const AtlasElement& element) {
    SpriteFrame frame{std::string(element.text("name")),
                      element.place(),
                      {element.pixels("x"), element.pixels("y"), element.pixels("width"),
                       element.pixels("height"), element.flag("rotated")},
                      element.pair("frameWidth", "frameHeight"),
                      -element.pair("frameX", "frameY")};
    if (frame.size.x <= 0 || frame.size.y <= 0) {
        frame.size = element.pair("width", "height");
        if (frame.area.is_rotated) frame.size = {frame.size.y, frame.size.x};
    }
    if (element.number("pivotX") || element.number("pivotY"))
        frame.pivot = element.pair("pivotX", "pivotY");
    frame.mirror = {element.flag("flipX") ? -1.0 : 1.0, element.flag("flipY") ? -1.0 : 1.0};
    return frame;
}

std::string_view animation_of(const SpriteFrame& frame) {
    return std::string_view(frame.name).substr(0, frame.name.find_last_not_of("0123456789") + 1);
}

}  // namespace

Atlas read_xml_atlas(Importer& importer, const ImportedFile& file) {
    const XmlFile xml(importer, file);
    if (xml.root().empty()) return {};
    const AtlasElement root(importer, xml, xml.root());
    AtlasSheet sheet{std::string(root.text("imagePath")), root.place(),
                     root.pair("width", "height")};
    for (const pugi::xml_node node : xml.root().children()) {
        if (node.type() != pugi::node_element) continue;
        if (std::string_view(node.name()) != "SubTexture") {
            importer.leave_out("element of a kind other than SubTexture", xml.place(node), 1,
                               "export the atlas for Sparrow or Starling, or as JSON");
            continue;
        }
        SpriteFrame frame = sub_texture({importer, xml, node});
        // Only the first frame of an animation need have the pivot.
        if (!frame.pivot && !sheet.frames.empty() &&
            animation_of(sheet.frames.back()) == animation_of(frame))
            frame.pivot = sheet.frames.back().pivot;
        sheet.frames.push_back(std::move(frame));
    }
    return {{std::move(sheet)}};
}

}  // namespace shapekit
