#pragma once

#include <shapekit/shape.h>

#include <span>
#include <string>
#include <vector>

#include "draw/picture.h"
#include "geometry/affine.h"

namespace shapekit::draw {

/// The greatest of 1, 2 and 5 times a power of ten that is at most `value`.
double nice_step(double value);

/// An image in the world.
struct PlacedImage {
    ColorImage image;
    Bounds box;  ///< The image's first row is at the top of the screen, whichever way y points.
};

/// A viewport: a box of a picture that shows a part of the world. A shape that would exceed the
/// picture's budgets is drawn as a dot, and all the dots are one bitmap.
class Panel {
public:
    /// Shows all of `world`, with `margin` pixels around it.
    Panel(Picture& picture, const Bounds& box, const Bounds& world, YAxis y_axis, double margin);

    Picture& picture() const { return *picture_; }
    const Bounds& box() const { return box_; }
    double scale() const { return to_pixels_.x.x; }  ///< Pixels a unit.
    const Affine& to_pixels() const { return to_pixels_; }
    Bounds pixels_of(const Bounds& world) const;
    Bounds visible() const;

    /// Says how many shapes will follow. Of over 20,000, those under 5 pixels are dots.
    void expect(std::size_t shapes);

    // These take pixels, and give the bounds of the shape: empty if it is out of view or a dot.
    Bounds add_path(Polyline path);
    Bounds add_disc(Disc disc);

    void add_image(PlacedImage placed);
    void add_grid();

    /// Call after the last shape.
    void add_dots();

    /// Adds the scale bar, the border and, if asked, the grid's numbers, and ends the clipping.
    void finish(bool numbered);

    /// Counts the dots and the decimated outlines, in sentences; empty if there are none.
    std::string note() const;

private:
    /// Whether a shape is in view and within the budgets. One that is only in view becomes a dot.
    bool charge_budget(const Bounds& bounds, double points, double perimeter,
                       const PaintStyle& paint);
    void add_dot(const Bounds& bounds, Color color);
    std::vector<double> ticks(double from, double to) const;
    void add_tick_label(Vec2 at, std::string text, TextAlign align);
    void add_numbers();

    Picture* picture_;
    Bounds box_;
    Affine to_pixels_;
    double step_ = 1;        ///< Of the grid, in units.
    double least_size_ = 0;  ///< In pixels, of a shape that is not a dot.
    ColorImage dots_;
    std::size_t dotted_ = 0;
    std::size_t simplified_ = 0;
};

}  // namespace shapekit::draw
