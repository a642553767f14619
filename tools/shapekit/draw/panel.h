#pragma once

#include <shapekit/shape.h>

#include <span>
#include <string>
#include <vector>

#include "draw/picture.h"
#include "geometry/affine.h"

namespace shapekit::tool::draw {

/// The greatest of 1, 2 and 5 times a power of ten that is at most `value`.
double round_step(double value);

/// An image in the world.
struct Backdrop {
    ColorImage image;
    Bounds box;  ///< The image's first row is at the top of the screen, whichever way y points.
};

/// A box of a picture that shows a part of the world. However much it is given, the picture stays
/// bounded: what is too small to see, or more than the picture can take, becomes dots.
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

    /// Says how many shapes will follow. Of very many, the small ones are dots from the start.
    void expect(std::size_t shapes);

    // These take pixels, and give the bounds of what they drew in full, or else no bounds.
    Bounds add_path(Path path);
    Bounds add_disc(Disc disc);

    void add_backdrop(Backdrop backdrop);
    void add_grid();

    /// Call after the last shape.
    void add_dots();

    /// Adds the scale, the border and, if asked, the grid's numbers. Later marks are not cut off.
    void finish(bool numbered);

    /// What had to be drawn more roughly; empty if nothing.
    std::string note() const;

private:
    bool admits(const Bounds& bounds, double points, double perimeter, const Paint& paint);
    void add_dot(const Bounds& bounds, Color color);
    std::vector<double> ticks(double from, double to) const;
    void add_numbers();

    Picture* picture_;
    Bounds box_;
    Affine to_pixels_;
    double step_ = 1;        ///< Of the grid, in units.
    double least_size_ = 0;  ///< Of a shape that is not a dot.
    ColorImage dots_;
    std::size_t dotted_ = 0;
    std::size_t simplified_ = 0;
};

}  // namespace shapekit::tool::draw
