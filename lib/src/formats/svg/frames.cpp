#include "formats/svg/frames.h"

#include <algorithm>
#include <array>

#include "formats/svg/forms.h"
#include "formats/svg/style.h"

namespace shapekit::svg {
namespace {

bool is_above_zero(Vec2 size) { return size.x > 0 && size.y > 0; }

std::optional<Bounds> view_box_of(Tree& tree, const Element& element) {
    const std::string_view text = element.attribute("viewBox");
    const std::optional<Bounds> box = parse_view_box(text);
    if (!box && !text.empty())
        tree.warn(Rule::bad_value, element, "`viewBox` is not a corner and a size, and is ignored");
    return box;
}

/// From the outermost to the innermost.
constexpr std::array<std::string_view, 4> transform_properties{"translate", "rotate", "scale",
                                                               "transform"};

bool is_transformed(const Element& element) {
    return std::ranges::any_of(transform_properties, [&](std::string_view property) {
        return has_effect(element, property);
    });
}

Affine own_transform(Tree& tree, const Element& element, const Measures& measures) {
    Affine all;
    for (const std::string_view property : transform_properties) {
        if (!has_effect(element, property)) continue;
        const std::string_view text = element.property(property);
        const bool is_list = property == "transform";
        const std::optional<Affine> step = is_list
                                               ? parse_transform(text, measures)
                                               : parse_single_transform(property, text, measures);
        if (!step && is_list) tree.refuse(element, property, text, "a list of transforms");
        if (!step && !is_list) report_unread(tree.importer(), property, element.place);
        check_font(tree, element, text, measures);
        all = all * step.value_or(Affine{});
    }
    return all;
}

/// For an element whose reference box starts at `corner`, and has the size of the viewport.
Affine about_origin(Tree& tree, const Element& element, const Measures& measures, Vec2 corner,
                    std::string_view default_origin) {
    if (!is_transformed(element)) return {};
    const Affine transform = own_transform(tree, element, measures);
    const std::string_view point = has_effect(element, "transform-origin")
                                       ? element.property("transform-origin")
                                       : default_origin;
    const std::optional<Vec2> origin = parse_origin(point, measures);
    if (!origin) tree.refuse(element, "transform-origin", point, "a position");
    check_font(tree, element, point, measures);
    const Vec2 pivot = corner + origin.value_or(Vec2{});
    return Affine::translation(pivot) * transform * Affine::translation(-pivot);
}

}  // namespace

Affine transform_of(Tree& tree, const Element& element, const Measures& measures,
                    FunctionRef<Bounds()> content) {
    if (!has_effect(element, "transform-box") || element.property("transform-box") == "view-box")
        return about_origin(tree, element, measures, {}, "0 0");
    const Bounds box = content();
    if (box.min.x > box.max.x) return {};
    Measures in_box = measures;
    in_box.viewport = box.max - box.min;
    return about_origin(tree, element, in_box, box.min, "0 0");
}

std::optional<Viewport> viewport_of(Tree& tree, const Element& element, const Element* user,
                                    const Measures& measures) {
    Vec2 size = size_of(tree, element, measures, measures.viewport);
    if (user != nullptr) size = size_of(tree, *user, measures, size);
    const std::optional<Bounds> box = view_box_of(tree, element);
    const Vec2 corner = corner_of(tree, element, measures);
    Viewport view{Affine::translation(corner), box ? box->max - box->min : size};
    if (!is_above_zero(size) || !is_above_zero(view.inner_size)) return std::nullopt;
    if (box)
        view.transform =
            view.transform * fit_view_box(*box, size, element.attribute("preserveAspectRatio"));
    const std::string_view overflow = element.property("overflow");
    if (overflow != "visible" && overflow != "auto")
        view.window = Rectangle{corner + size / 2, size};
    return view;
}

Viewport page_of(Tree& tree, const Element& root) {
    constexpr Vec2 unsized{300, 150};  // As in a browser.
    const std::optional<Bounds> box = view_box_of(tree, root);
    const bool has_box = box && is_above_zero(box->max - box->min);
    const Measures outer{has_box ? box->max - box->min : unsized};
    Vec2 size{parse_length(root.property("width"), outer, Along::x).value_or(outer.viewport.x),
              parse_length(root.property("height"), outer, Along::y).value_or(outer.viewport.y)};
    if (!is_above_zero(size)) size = outer.viewport;
    const Affine on_page = about_origin(tree, root, {size}, {}, "center");
    if (!has_box) return {on_page, size};
    if (!is_transformed(root)) return {{}, outer.viewport};
    const Affine fit = fit_view_box(*box, size, root.attribute("preserveAspectRatio"));
    const Affine back =
        Affine::scaling({1 / fit.x.x, 1 / fit.y.y}) * Affine::translation(-fit.offset);
    return {back * on_page * fit, outer.viewport};
}

Affine from_unit_square(const Bounds& box) {
    return Affine::translation(box.min) * Affine::scaling(box.max - box.min);
}

Figure mask_area(Tree& tree, const Element& mask, const Measures& measures,
                 FunctionRef<Bounds()> content) {
    const bool is_relative = mask.attribute("maskUnits") != "userSpaceOnUse";
    const Measures units = is_relative ? Measures{{1, 1}} : measures;
    const Vec2 size = size_of(tree, mask, units, 1.2 * units.viewport);
    const Vec2 corner{
        length_of(tree, mask, "x", units, Along::x).value_or(-0.1 * units.viewport.x),
        length_of(tree, mask, "y", units, Along::y).value_or(-0.1 * units.viewport.y)};
    return {.form = Rectangle{corner + size / 2, size},
            .transform = is_relative ? from_unit_square(content()) : Affine{},
            .place = mask.place};
}

}  // namespace shapekit::svg
