#include "draw/panel.h"

#include <fmt/core.h>
#include <shapekit/text.h>

#include <algorithm>

#include "geometry/elementary.h"
#include "geometry/vector.h"

namespace shapekit::draw {
namespace {

constexpr std::size_t most_path_points = 6000;
constexpr double tick_size = 10.5;

/// Of too many points, drops those within half a pixel of the last, and then keeps every nth.
/// Says whether n is above 1.
bool decimate(std::vector<Vec2>& points) {
    if (points.size() <= most_path_points) return false;
    std::vector<Vec2> kept{points.front()};
    for (const Vec2 point : points) {
        if (length(point - kept.back()) > 0.5) kept.push_back(point);
    }
    const std::size_t stride = kept.size() / most_path_points + 1;
    const Vec2 last = points.back();
    points.clear();
    for (std::size_t i = 0; i < kept.size(); i += stride) points.push_back(kept[i]);
    points.push_back(last);
    return stride > 1;
}

std::string tick_text(double value) { return fmt::format("{:.12g}", value + 0.0); }

/// A box filter over `factor` by `factor` pixels, weighted by alpha.
ColorImage downsampled(const ColorImage& image, std::size_t factor) {
    ColorImage small{(image.width + factor - 1) / factor, (image.height + factor - 1) / factor};
    std::vector<std::uint64_t> sums(4 * small.width * small.height);
    for (std::size_t i = 0; i < image.width * image.height; ++i) {
        const std::size_t to = i / image.width / factor * small.width + i % image.width / factor;
        const std::uint64_t alpha = image.pixels[4 * i + 3];
        for (std::size_t c = 0; c < 3; ++c) sums[4 * to + c] += alpha * image.pixels[4 * i + c];
        sums[4 * to + 3] += alpha;
    }
    small.pixels.resize(sums.size());
    for (std::size_t i = 0; i < sums.size(); ++i) {
        const std::uint64_t weight = i % 4 == 3 ? factor * factor : sums[i / 4 * 4 + 3];
        if (weight > 0) small.pixels[i] = static_cast<std::uint8_t>(sums[i] / weight);
    }
    return small;
}

}  // namespace

double nice_step(double value) {
    const double power = portable::power_of_ten(portable::decimal_exponent(value));
    if (value >= 5 * power) return 5 * power;
    return value >= 2 * power ? 2 * power : power;
}

Panel::Panel(Picture& picture, const Bounds& box, const Bounds& world, YAxis y_axis, double margin)
    : picture_(&picture), box_(box) {
    const Bounds shown =
        span_of(world) > 1e-100 ? world : padded(is_empty(world) ? Bounds{} : world, 1);
    const Vec2 middle = middle_of(shown);
    const Vec2 room = size_of(padded(box, -margin));
    // Bounds the zoom, so that a pixel is well above the rounding error of a coordinate.
    const double least = 1e-10 * length(middle) + 1e-3 * span_of(shown);
    const double zoom = std::min(room.x / std::max(size_of(shown).x, least),
                                 room.y / std::max(size_of(shown).y, least));
    to_pixels_ = Affine::translation(middle_of(box)) *
                 Affine::scaling({zoom, y_axis == YAxis::up ? -zoom : zoom}) *
                 Affine::translation(-middle);
    step_ = nice_step(std::min(size_of(box).x / 2.5, 130.0) / zoom);
    picture.add(ClipRect{box});
}

Bounds Panel::pixels_of(const Bounds& world) const {
    const Vec2 corner = to_pixels_(world.min);
    return merged({corner, corner}, to_pixels_(world.max));
}

Bounds Panel::visible() const {
    const auto in_world = [&](Vec2 pixel) {
        const Vec2 offset = pixel - to_pixels_.offset;
        return Vec2{offset.x / to_pixels_.x.x, offset.y / to_pixels_.y.y};
    };
    return merged({in_world(box_.min), in_world(box_.min)}, in_world(box_.max));
}

void Panel::expect(std::size_t shapes) { least_size_ = shapes > 20'000 ? 5 : 0; }

bool Panel::charge_budget(const Bounds& bounds, double points, double perimeter,
                          const PaintStyle& paint) {
    const Bounds shown = common_part(padded(bounds, paint.width / 2), box_);
    if (is_empty(shown)) return false;
    const double pixels = size_of(shown).x * size_of(shown).y + 4 * perimeter;
    if (span_of(bounds) < least_size_ || pixels > picture_->pixel_budget ||
        points > picture_->vertex_budget) {
        add_dot(common_part(bounds, box_), paint.line.shows() ? paint.line : paint.fill);
        return false;
    }
    picture_->pixel_budget -= pixels;
    picture_->vertex_budget -= points;
    return true;
}

void Panel::add_dot(const Bounds& bounds, Color color) {
    if (is_empty(bounds)) return;
    ++dotted_;
    if (dots_.pixels.empty()) {
        dots_ = {static_cast<std::size_t>(size_of(box_).x),
                 static_cast<std::size_t>(size_of(box_).y)};
        dots_.pixels.resize(4 * dots_.width * dots_.height);
    }
    const Vec2 middle = middle_of(bounds);
    const Bounds dot = common_part(bounds, padded({middle, middle}, 2.5));
    const auto place = [](double offset, std::size_t count) {
        return std::min(static_cast<std::size_t>(offset), count - 1);
    };
    const std::size_t last_x = place(dot.max.x - box_.min.x, dots_.width);
    const std::size_t last_y = place(dot.max.y - box_.min.y, dots_.height);
    for (std::size_t y = place(dot.min.y - box_.min.y, dots_.height); y <= last_y; ++y) {
        for (std::size_t x = place(dot.min.x - box_.min.x, dots_.width); x <= last_x; ++x) {
            std::uint8_t* pixel = &dots_.pixels[4 * (y * dots_.width + x)];
            pixel[0] = color.red;
            pixel[1] = color.green;
            pixel[2] = color.blue;
            pixel[3] = 190;
        }
    }
}

Bounds Panel::add_path(Polyline path) {
    if (path.points.empty()) return no_bounds;
    if (decimate(path.points)) ++simplified_;
    Bounds bounds = no_bounds;
    double perimeter = 0;
    Vec2 previous = path.points.back();
    for (const Vec2 point : path.points) {
        bounds = merged(bounds, point);
        perimeter += std::min(length(point - previous), span_of(box_));
        previous = point;
    }
    if (!std::isfinite(perimeter + span_of(bounds)) ||
        !charge_budget(bounds, static_cast<double>(path.points.size() + 2), perimeter, path.paint))
        return no_bounds;
    picture_->add(std::move(path));
    return bounds;
}

Bounds Panel::add_disc(Disc disc) {
    const Bounds bounds = padded({disc.center, disc.center}, disc.radius);
    if (!is_finite(size_of(bounds)) ||
        !charge_budget(bounds, 6, std::min(7 * disc.radius, 10'000.0), disc.paint))
        return no_bounds;
    picture_->add(std::move(disc));
    return bounds;
}

void Panel::add_image(PlacedImage placed) {
    Bounds place = pixels_of(placed.box);
    ColorImage& image = placed.image;
    const Vec2 pixel{size_of(place).x / static_cast<double>(image.width),
                     size_of(place).y / static_cast<double>(image.height)};
    const auto longest = static_cast<double>(std::max(image.width, image.height));
    // A PNG shows two pixels to each of the picture's. More would only enlarge the file.
    if (const double factor = std::floor(std::min(0.5 / pixel.x, longest)); factor >= 2) {
        image = downsampled(image, static_cast<std::size_t>(factor));
        place.max = place.min + factor * Vec2{pixel.x * static_cast<double>(image.width),
                                              pixel.y * static_cast<double>(image.height)};
    }
    picture_->add(Bitmap{place, std::move(image), pixel.x < 2.5});
}

std::vector<double> Panel::ticks(double from, double to) const {
    std::vector<double> values;
    const double first = std::ceil(from / step_);
    for (int i = 0; i < 100 && (first + i) * step_ <= to; ++i)
        values.push_back((first + i) * step_);
    return values;
}

void Panel::add_grid() {
    const Bounds world = visible();
    const auto line = [&](Vec2 from, Vec2 to, bool is_axis) {
        picture_->add(Polyline{{to_pixels_(from), to_pixels_(to)},
                               {.line = colors::muted.faded(is_axis ? 0.35F : 0.12F)},
                               false});
    };
    for (const double x : ticks(world.min.x, world.max.x))
        line({x, world.min.y}, {x, world.max.y}, x == 0);
    for (const double y : ticks(world.min.y, world.max.y))
        line({world.min.x, y}, {world.max.x, y}, y == 0);
}

void Panel::add_dots() {
    if (!dots_.pixels.empty()) picture_->add(Bitmap{box_, dots_});
}

void Panel::add_tick_label(Vec2 at, std::string text, TextAlign align) {
    picture_->add(TextLine{at, std::move(text), tick_size, colors::muted, align, false, true});
}

void Panel::add_numbers() {
    const Bounds world = visible();
    double free_from = box_.min.x + 24;
    for (const double x : ticks(world.min.x, world.max.x)) {
        const double at = to_pixels_({x, 0}).x;
        const double half = text_width(tick_text(x), tick_size) / 2;
        if (at - half < free_from || at + half > box_.max.x - 2) continue;
        add_tick_label({at, box_.max.y - 5}, tick_text(x), TextAlign::middle);
        free_from = at + half + 8;
    }
    for (const double y : ticks(world.min.y, world.max.y)) {
        const double at = to_pixels_({0, y}).y;
        if (at < box_.min.y + 8 || at > box_.max.y - 18) continue;
        add_tick_label({box_.min.x + 5, at + 3.5}, tick_text(y), TextAlign::start);
    }
}

void Panel::finish(bool numbered) {
    if (numbered) add_numbers();
    const Vec2 end{box_.max.x - 9, box_.min.y + 15};
    const Vec2 start = end - Vec2{step_ * scale(), 0};
    picture_->add(Polyline{{start - Vec2{0, 5}, start, end, end - Vec2{0, 5}},
                           {.line = colors::muted, .width = 1.3},
                           false});
    add_tick_label(start - Vec2{5, 0}, tick_text(step_) + (step_ == 1 ? " unit" : " units"),
                   TextAlign::end);
    picture_->add(ClipRect{{{}, {picture_->width, 1e5}}});
    picture_->add(Polyline{corners(box_), {.line = colors::border}});
}

std::string Panel::note() const {
    std::string text;
    if (dotted_ > 0) text = fmt::format("Drawn as dots: {}. ", counted(dotted_, "shape"));
    if (simplified_ > 0)
        text += fmt::format("Drawn with fewer vertices: {}. ", counted(simplified_, "outline"));
    return text.empty() ? text : text + "--region shows a part more closely.";
}

}  // namespace shapekit::draw
