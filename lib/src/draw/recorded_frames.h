#pragma once

#include <shapekit/scene.h>

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "draw/scene_style.h"

namespace shapekit::draw {

/// `value` in whole `quantum`s, clamped to what JavaScript holds exactly.
std::int64_t quantized(double value, double quantum);

/// The frames of a run, in bounded memory: whenever there are too many, every other one goes.
///
/// They are encoded as zigzag varints (7 bits a byte, the lowest first), which page/run.js reads.
/// A frame is:
/// - its step;
/// - for each body x, y, twice the angle in milliradians plus 1 if it is asleep, and in the map
///   view its elevation, each as a second difference from frame to frame;
/// - the contacts and then the particles: a count, and for each the change in x and y from the
///   one before, in 8 quanta, and a tag. The tag is a contact's normal or a particle's emitter.
class RecordedFrames {
public:
    /// Records `bodies`, with lengths rounded to whole `quantum`s.
    RecordedFrames(std::vector<BodyId> bodies, double quantum, View view);

    bool wants(std::uint64_t step) const { return step % stride_ == 0; }

    /// The last frame is kept even if its step is not wanted.
    void add(const World& world, std::span<const ContactMarker> contacts,
             std::span<const Particle> particles);

    /// To fit in `most_bytes`, it drops the contacts that persist and then every other frame.
    std::string encode(std::size_t most_bytes);

    /// What has been dropped, in sentences.
    std::vector<std::string> notes() const;

private:
    struct RecordedFrame {
        std::uint64_t step = 0;
        std::vector<std::int64_t> poses;
        std::string contacts;
        std::string new_contacts;
        std::string particles;

        std::size_t memory() const {
            return 8 * poses.size() + contacts.size() + new_contacts.size() + particles.size();
        }
    };

    std::string contact_list(std::span<const ContactMarker> contacts, bool only_new) const;
    std::string particle_list(std::span<const Particle> particles);
    std::string encoded(bool all_contacts) const;
    void halve();

    std::vector<BodyId> bodies_;
    double quantum_;
    View view_;
    std::vector<RecordedFrame> frames_;
    std::size_t memory_ = 0;
    std::uint64_t stride_ = 1;
    std::uint64_t particle_stride_ = 1;  ///< The greatest of any frame.
    bool lacks_contacts_ = false;
};

}  // namespace shapekit::draw
