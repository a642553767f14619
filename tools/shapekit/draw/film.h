#pragma once

#include <shapekit/scene.h>

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "draw/contacts.h"

namespace shapekit::tool::draw {

/// `value` in whole `quantum`s, within what a script's numbers hold exactly.
std::int64_t quantized(double value, double quantum);

/// The frames of a run, in bounded memory: whenever there are too many, every other one goes.
///
/// Encoded, it is signed numbers, each in zigzag form and 7 bits a byte, which page/run.js reads.
/// A frame is its step; for each body x, y, twice the angle in milliradians plus 1 if it is asleep,
/// and in the map view its elevation, each as the change in its change; then the contacts and the
/// particles, each list as a count and then x and y from the last point, and a tag.
class Film {
public:
    /// Follows `bodies`, in whole `quantum`s.
    Film(std::vector<BodyId> bodies, double quantum, View view);

    bool wants(std::uint64_t step) const { return step % stride_ == 0; }

    /// The last frame is kept even if its step is not wanted.
    void add(const World& world, std::span<const Contact> contacts,
             std::span<const Particle> particles);

    /// Leaves out what it must to fit in `most_bytes`.
    std::string encode(std::size_t most_bytes);

    /// What the encoded film lacks, in sentences.
    std::vector<std::string> notes() const;

private:
    struct Frame {
        std::uint64_t step = 0;
        std::vector<std::int64_t> poses;
        std::string contacts;
        std::string new_contacts;
        std::string particles;

        std::size_t memory() const {
            return 8 * poses.size() + contacts.size() + new_contacts.size() + particles.size();
        }
    };

    std::string contact_list(std::span<const Contact> contacts, bool only_new) const;
    std::string particle_list(std::span<const Particle> particles);
    std::string encoded(bool all_contacts) const;
    void halve();

    std::vector<BodyId> bodies_;
    double quantum_;
    View view_;
    std::vector<Frame> frames_;
    std::size_t memory_ = 0;
    std::uint64_t stride_ = 1;
    std::uint64_t particle_stride_ = 1;  ///< The greatest of any frame.
    bool lacks_contacts_ = false;
};

}  // namespace shapekit::tool::draw
