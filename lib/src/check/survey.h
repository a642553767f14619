#pragma once

#include <cstdint>
#include <vector>

#include "check/examine.h"

namespace shapekit {

/// Where a shape is written, in bytes of a file's text.
struct Extent {
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
};

/// What is wrong with one of a body's shapes.
struct Flagged {
    std::size_t shape = 0;
    Extent extent;
    std::vector<Fault> faults;
    Shape written;  ///< Unless its only fault is to be a copy.
};

/// A shape that is the same as an earlier one.
struct Copy {
    std::size_t shape = 0;
    std::size_t original = 0;
};

/// The form in which a survey keeps every shape.
enum class Keep : std::uint8_t {
    nothing,
    shapes,
    pieces,  ///< Of faulty shapes too. No copies can be found in such a survey.
};

/// Screens a run of shapes as they are read, and remembers little of the sound ones. The runs of
/// one body can be surveyed on different threads.
class Survey {
public:
    Survey(const Standard& standard, Keep keep) : standard_(standard), keep_(keep) {}

    /// `with_extents` says whether they will have any.
    void reserve(std::size_t shapes, bool with_extents);

    /// Shapes with different `salt`, as for their materials, are not copies of each other.
    void add(ShapeView shape, Extent extent = {}, std::uint64_t salt = 0);

    std::size_t size() const { return size_; }
    const std::vector<std::uint64_t>& digests() const { return digests_; }
    Extent extent(std::size_t shape) const { return extents_.empty() ? Extent{} : extents_[shape]; }
    std::vector<Shape>& shapes() { return shapes_; }
    std::vector<Piece>& pieces() { return pieces_; }

    /// Moves the shapes or pieces of the next run to the end of these, making room for `total`.
    void take_kept(Survey& next, std::size_t total);

    /// Examines the shapes that the screen did not pass. They are numbered from `first`.
    void flag(std::size_t first, std::vector<Flagged>& flagged) const;

private:
    struct Suspect {
        std::size_t shape = 0;
        ShapeKind kind = ShapeKind::circle;
        std::size_t count = 0;  ///< Of its numbers.
    };

    Standard standard_;
    Keep keep_;
    std::size_t size_ = 0;
    std::vector<std::uint64_t> digests_;
    std::vector<Extent> extents_;  ///< Empty for a file without text.
    std::vector<Shape> shapes_;
    std::vector<Piece> pieces_;
    std::vector<Suspect> suspects_;
    std::vector<double> suspect_numbers_;
};

/// The copies among all the shapes of `runs`, in order.
std::vector<Copy> find_copies(std::span<const Survey> runs);

}  // namespace shapekit
