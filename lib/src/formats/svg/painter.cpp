#include "formats/svg/painter.h"

#include <algorithm>
#include <iterator>
#include <unordered_map>

#include "base/limits.h"
#include "base/words.h"
#include "check/outline.h"
#include "formats/import/flatten.h"
#include "formats/svg/clip.h"
#include "formats/svg/forms.h"
#include "formats/svg/frames.h"
#include "formats/svg/scanner.h"
#include "formats/svg/style.h"
#include "geometry/vector.h"

namespace shapekit::svg {
namespace {

/// What elements are drawn for, which decides what counts as seen.
enum class Purpose : std::uint8_t { picture, clip, luminance_mask, alpha_mask, bounds };

struct Canvas {
    Purpose purpose = Purpose::picture;
    std::vector<Figure> figures;
    bool is_complete = true;  ///< Whether they are all that there is to a clip or a mask.
};

/// What an element is drawn under.
struct PaintContext {
    Style style;
    Affine transform;
    bool is_copy = false;  ///< Whether a link led here, so that it counts as unpacked data.
    bool is_used = false;  ///< Whether that link was a `use`.
};

bool is_group(const Element& element) {
    return element.name == "g" || element.name == "a" || element.name == "switch";
}

/// What a warning calls an element that is seen but has no outline; else nothing.
std::string_view shapeless_kind(const Element& element) {
    if (element.name == "text" || element.name == "flowRoot") return "text element";
    if (element.name == "foreignObject") return "foreign object";
    return element.name == "image" ? "image" : "";
}

bool is_drawn_in_place(const Element& element) {
    return is_shape(element) || is_group(element) || element.name == "svg" ||
           element.name == "use" || !shapeless_kind(element).empty();
}

/// A clip path is made of single shapes.
bool may_hold(const Canvas& canvas, const Element& element) {
    return canvas.purpose != Purpose::clip ||
           !(is_group(element) || element.name == "svg" || element.name == "symbol");
}

bool is_flat(const Form& form) {
    const auto* fill = std::get_if<Fill>(&form);
    return fill != nullptr &&
           std::ranges::all_of(sketch(fill->contours, {}).rings, [](const Ring& ring) {
               return ring.size() < 3 || !std::ranges::all_of(ring, is_finite) ||
                      analyse(ring).flat;
           });
}

/// Roughly what drawing the element again takes, without its children.
std::size_t bytes_of_copy(const Element& element) { return 256 + 4 * element.bytes; }

class Painter {
public:
    explicit Painter(Tree& tree) : tree_(tree), importer_(tree.importer()) {}

    std::vector<Figure> paint(const Element& root) {
        const Viewport page = page_of(tree_, root);
        Canvas canvas;
        draw(root, {{.measures = {page.inner_size}}, page.transform}, canvas);
        return std::move(canvas.figures);
    }

private:
    /// Says no to an element that is being drawn already, or that passes a limit.
    bool enter(const Element& element, const PaintContext& context, Canvas& canvas) {
        if (std::ranges::count(open_, &element) > 0) {
            canvas.is_complete = false;
            if (canvas.purpose == Purpose::picture)
                tree_.error(Rule::bad_value, *open_.back(), "its link leads back to itself");
        } else if (open_.size() > limits::nesting) {
            tree_.error(Rule::limit, element, "links nest deeper than the limit of 128");
        } else if (!importer_.is_stopped() &&
                   (!context.is_copy ||
                    importer_.may_unpack(bytes_of_copy(element), element.place))) {
            open_.push_back(&element);
            return true;
        }
        return false;
    }

    /// The bytes of a copy with all that it holds and links to, up to just past the limit.
    std::size_t weight(const Element& element, std::size_t depth = 0) {
        if (depth > limits::nesting) return 0;
        const auto [known, is_new] = weights_.try_emplace(&element, 0);
        if (!is_new) return known->second;
        std::size_t sum = bytes_of_copy(element);
        const auto add = [&](const Element* part) {
            if (part != nullptr && is_displayed(*part) && part->name != "defs")
                sum = std::min(sum + weight(*part, depth + 1), limits::file_bytes + 1);
        };
        std::ranges::for_each(element.children, add);
        if (element.name == "use") add(tree_.find(element.link));
        return weights_[&element] = sum;
    }

    bool is_hidden(const Element& element, const Canvas& canvas) {
        const bool minds_opacity =
            canvas.purpose != Purpose::clip && canvas.purpose != Purpose::bounds;
        const bool hidden = (element.name != "symbol" && !is_displayed(element)) ||
                            (minds_opacity && is_zero(element, "opacity"));
        if (hidden && canvas.purpose == Purpose::picture) importer_.passed("hidden element");
        return hidden;
    }

    /// `user` is the `use` that links to the element, if one does.
    void draw(const Element& element, PaintContext context, Canvas& canvas,
              const Element* user = nullptr) {
        if (!enter(element, context, canvas)) return;
        // Browsers match rules against a copy without what is around its original.
        context.is_used = context.is_used || user != nullptr;
        if (context.is_used && element.is_styled_by_place)
            importer_.leave_out("style selector with a combinator, for what `use` copies",
                                element.place, 1,
                                "a copy is given its original's style; select it by class or id");
        if ((is_drawn_in_place(element) || (user != nullptr && element.name == "symbol")) &&
            !is_hidden(element, canvas))
            draw_displayed(element, context, canvas, user);
        if (element.name == "script") leave_out("script", element, canvas);
        if (element.name.starts_with("animate") || element.name == "set")
            leave_out("animation", element, canvas);
        open_.pop_back();
    }

    void draw_displayed(const Element& element, PaintContext& context, Canvas& canvas,
                        const Element* user) {
        context.style = style_of(tree_, element, context.style);
        const Measures& measures = context.style.measures;
        const auto content = [&] {
            Canvas measured{Purpose::bounds};
            draw_content(element, {context.style, {}, true}, measured, user);
            return rough_bounds(measured.figures);
        };
        if (element.parent != nullptr)
            context.transform = context.transform * transform_of(tree_, element, measures, content);
        if (element.name == "use")
            context.transform =
                context.transform * Affine::translation(corner_of(tree_, element, measures));
        if (context.transform.determinant() == 0) return;

        const std::size_t first = canvas.figures.size();
        draw_content(element, context, canvas, user);
        if (canvas.purpose == Purpose::bounds || canvas.figures.size() == first) return;
        apply_window(element, "clip-path", context, content, canvas, first);
        if (canvas.purpose == Purpose::clip) return;
        apply_window(element, "mask", context, content, canvas, first);
        if (has_effect(element, "filter")) leave_out("filter", element, canvas);
    }

    void draw_content(const Element& element, const PaintContext& context, Canvas& canvas,
                      const Element* user) {
        if (element.name == "switch") {
            const auto chosen = std::ranges::find_if(element.children, [](const Element* child) {
                return is_drawn_in_place(*child) && meets_conditions(*child);
            });
            if (chosen != element.children.end()) draw(**chosen, context, canvas);
        } else if (is_group(element) || element.parent == nullptr) {
            draw_children(element, context, canvas);
        } else if (element.name == "svg" || element.name == "symbol") {
            draw_viewport(element, context, canvas, user);
        } else {
            draw_leaf(element, context, canvas);
        }
    }

    void draw_children(const Element& element, const PaintContext& context, Canvas& canvas) {
        for (const Element* child : element.children) draw(*child, context, canvas);
    }

    void draw_viewport(const Element& element, const PaintContext& context, Canvas& canvas,
                       const Element* user) {
        const std::optional<Viewport> view =
            viewport_of(tree_, element, user, context.style.measures);
        if (!view) return;
        PaintContext inner = context;
        inner.transform = context.transform * view->transform;
        inner.style.measures.viewport = view->inner_size;
        const std::size_t first = canvas.figures.size();
        draw_children(element, inner, canvas);
        if (!view->window || canvas.purpose == Purpose::bounds) return;
        clip(canvas, first, {Figure{*view->window, context.transform, {}, element.place}});
    }

    void draw_leaf(const Element& element, const PaintContext& context, Canvas& canvas) {
        if (element.name == "use") {
            const Element* target = linked(element, element.link, canvas);
            if (weight(element) > limits::file_bytes)
                tree_.error(Rule::limit, element,
                            "its copies come to more than the limit of 256 MiB");
            if (target != nullptr && may_hold(canvas, *target))
                draw(*target, {context.style, context.transform, true}, canvas, &element);
        } else if (!context.style.is_visible && canvas.purpose != Purpose::bounds) {
            importer_.passed("hidden element");
        } else if (is_shape(element)) {
            draw_shape(element, context, canvas);
        } else {
            leave_out(shapeless_kind(element), element, canvas);
        }
        for (const Element* child : element.children) {
            if (!is_drawn_in_place(*child)) draw(*child, context, canvas);  // Its animations.
        }
    }

    void draw_shape(const Element& element, const PaintContext& context, Canvas& canvas) {
        const Style& style = context.style;
        const bool is_clip = canvas.purpose == Purpose::clip;
        std::optional<Form> form =
            form_of(tree_, element, style.measures, is_clip ? style.clip_rule : style.fill_rule);
        if (!form) return;
        if (!is_clip && canvas.purpose != Purpose::bounds)
            form = painted(element, *std::move(form), style, canvas);
        if (form)
            canvas.figures.push_back(
                {*std::move(form), context.transform, {}, element.place, element.label()});
    }

    /// A shape's fill, or else its stroke, or else nothing.
    std::optional<Form> painted(const Element& element, Form form, const Style& style,
                                Canvas& canvas) {
        if (std::ranges::count(style.markers, true) > 0 && std::holds_alternative<Fill>(form))
            leave_out("marker", element, canvas);
        if (canvas.purpose != Purpose::picture) {
            const bool is_opaque =
                style.fill.tone == Paint::white ||
                (canvas.purpose == Purpose::alpha_mask && style.fill.tone == Paint::flat);
            canvas.is_complete &= !style.is_stroked() && (is_opaque || !style.is_filled());
        }
        if (style.is_filled() && element.name != "line" && !(style.is_stroked() && is_flat(form))) {
            if (style.is_stroked()) leave_out("stroke on a fill", element, canvas);
            return form;
        }
        if (!style.is_stroked()) {
            importer_.passed("shape without a fill or a stroke");
            return std::nullopt;
        }
        if (style.is_dashed && importer_.options().thickness > 0)
            leave_out("dash pattern", element, canvas);
        return Stroke{contours_of(form)};
    }

    /// Cuts the figures from `first` on to the element's clip path or mask.
    void apply_window(const Element& element, std::string_view property,
                      const PaintContext& context, FunctionRef<Bounds()> content, Canvas& canvas,
                      std::size_t first) {
        if (!has_effect(element, property)) return;
        std::string_view value = element.property(property);
        const std::optional<std::string_view> link = take_call(value, "url");
        const Element* source = link ? linked(element, *link, canvas) : nullptr;
        if (link && source == nullptr) return;
        Canvas window{.is_complete = false};
        if (source != nullptr && source->name == (property == "mask" ? "mask" : "clipPath"))
            window = window_of(*source, context, content);
        if (window.is_complete) {
            clip(canvas, first, window.figures);
        } else {
            leave_out(property == "mask" ? "mask" : "clip path", element, canvas);
        }
    }

    /// The style that an element has where it is written.
    Style own_style(const Element& element, const Measures& measures) {
        return style_of(tree_, element,
                        element.parent == nullptr ? Style{.measures = {measures.viewport}}
                                                  : own_style(*element.parent, measures));
    }

    /// What a `clipPath` or a `mask` lets through of an element that is drawn under `context`.
    Canvas window_of(const Element& source, const PaintContext& context,
                     FunctionRef<Bounds()> content) {
        const bool is_mask = source.name == "mask";
        const Purpose mask =
            source.property("mask-type") == "alpha" ? Purpose::alpha_mask : Purpose::luminance_mask;
        Canvas window{is_mask ? mask : Purpose::clip};
        PaintContext inner{own_style(source, context.style.measures), context.transform, true};
        if (!enter(source, inner, window)) return window;
        const Measures& measures = inner.style.measures;
        if (!is_mask)
            inner.transform = inner.transform * transform_of(tree_, source, measures, content);
        if (source.attribute(is_mask ? "maskContentUnits" : "clipPathUnits") == "objectBoundingBox")
            inner.transform = inner.transform * from_unit_square(content());
        for (const Element* child : source.children) {
            if (may_hold(window, *child)) draw(*child, inner, window);
        }
        if (is_mask) {
            Figure area = mask_area(tree_, source, measures, content);
            area.transform = context.transform * area.transform;
            clip(window, 0, {area});
        }
        apply_window(source, is_mask ? "mask" : "clip-path", context, content, window, 0);
        open_.pop_back();
        return window;
    }

    void clip(Canvas& canvas, std::size_t first, const std::vector<Figure>& window) {
        std::vector<Figure>& all = canvas.figures;
        const auto start = all.begin() + static_cast<std::ptrdiff_t>(first);
        std::vector<Figure> last(std::make_move_iterator(start),
                                 std::make_move_iterator(all.end()));
        if (last.empty()) return;
        all.erase(start, all.end());
        std::ranges::move(clipped(importer_, std::move(last), window), std::back_inserter(all));
        if (all.size() == first) importer_.passed("wholly clipped element");
    }

    const Element* linked(const Element& from, std::string_view link, Canvas& canvas) {
        const Element* target = tree_.find(link);
        if (!link.empty() && !link.starts_with('#')) {
            leave_out("external link", from, canvas);
        } else if (target == nullptr) {
            tree_.warn(Rule::unknown_name, from,
                       "it links to " + quote(link) + ", which is not in the file");
        }
        return target;
    }

    void leave_out(std::string_view what, const Element& element, Canvas& canvas) {
        canvas.is_complete = false;
        if (canvas.purpose != Purpose::picture) return;
        const bool can_be_path = what.starts_with("text") || what.starts_with("stroke");
        importer_.leave_out(
            what, element.place, 1,
            can_be_path ? "convert it to a path in the editor, if it should collide" : "");
    }

    Tree& tree_;
    Importer& importer_;
    std::vector<const Element*> open_;  ///< What is being drawn, from the root inwards.
    std::unordered_map<const Element*, std::size_t> weights_;
};

}  // namespace

std::vector<Figure> visible_figures(Tree& tree) { return Painter(tree).paint(*tree.root()); }

}  // namespace shapekit::svg
