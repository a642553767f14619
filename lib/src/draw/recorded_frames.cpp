#include "draw/recorded_frames.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace shapekit::draw {
namespace {

constexpr std::size_t most_frames = 20'000;
constexpr std::size_t most_memory = std::size_t{48} << 20;
constexpr std::size_t most_frame_contacts = 4000;
constexpr std::size_t most_new_contacts = 100;
constexpr std::size_t most_frame_particles = 2000;

// A contact's tag is its normal in 120ths of a turn, or else this.
constexpr std::int64_t no_direction = 63;

void put_varint(std::string& out, std::int64_t value) {
    auto bits = static_cast<std::uint64_t>(value < 0 ? -2 * value - 1 : 2 * value);
    for (; bits >= 128; bits /= 128) out += static_cast<char>(128 + bits % 128);
    out += static_cast<char>(bits);
}

/// An eighth as precise as poses, where a gap between two bodies would show.
class PointList {
public:
    explicit PointList(double quantum) : quantum_(8 * quantum) {}

    void add(Vec2 point, std::int64_t tag) {
        const std::int64_t x = quantized(point.x, quantum_);
        const std::int64_t y = quantized(point.y, quantum_);
        for (const std::int64_t value : {x - x_, y - y_, tag}) put_varint(bytes_, value);
        x_ = x;
        y_ = y;
        ++count_;
    }

    std::size_t size() const { return count_; }

    std::string bytes() const {
        std::string head;
        put_varint(head, static_cast<std::int64_t>(count_));
        return head + bytes_;
    }

private:
    double quantum_;
    std::string bytes_;
    std::size_t count_ = 0;
    std::int64_t x_ = 0;
    std::int64_t y_ = 0;
};

}  // namespace

std::int64_t quantized(double value, double quantum) {
    constexpr double most = 1e14;
    return std::isnan(value) ? 0 : std::llround(std::clamp(value / quantum, -most, most));
}

RecordedFrames::RecordedFrames(std::vector<BodyId> bodies, double quantum, View view)
    : bodies_(std::move(bodies)), quantum_(quantum), view_(view) {}

std::string RecordedFrames::contact_list(std::span<const ContactMarker> contacts,
                                         bool only_new) const {
    PointList list(quantum_);
    for (const ContactMarker& contact : contacts) {
        if (only_new && (!contact.begins || list.size() == most_new_contacts)) continue;
        const double angle = std::atan2(contact.normal.y, contact.normal.x);
        list.add(contact.point,
                 contact.normal == Vec2{} ? no_direction : quantized(angle, std::numbers::pi / 60));
    }
    return list.bytes();
}

std::string RecordedFrames::particle_list(std::span<const Particle> particles) {
    // Choosing by number, not by index, keeps the same particles from one frame to the next.
    std::uint64_t stride = 1;
    while (particles.size() > stride * most_frame_particles) stride *= 2;
    particle_stride_ = std::max(particle_stride_, stride);
    PointList list(quantum_);
    for (const Particle& particle : particles) {
        const BodyId emitter = particle.emitter - first_emitter_id;
        if ((particle.number + emitter) % stride == 0 && list.size() < 2 * most_frame_particles)
            list.add(particle.position, emitter);
    }
    return list.bytes();
}

void RecordedFrames::add(const World& world, std::span<const ContactMarker> contacts,
                         std::span<const Particle> particles) {
    const bool is_crowded = contacts.size() > most_frame_contacts;
    lacks_contacts_ = lacks_contacts_ || is_crowded;
    RecordedFrame frame{world.step_count(),
                        {},
                        contact_list(contacts, is_crowded),
                        contact_list(contacts, true),
                        particle_list(particles)};
    frame.poses.reserve(bodies_.size() * (view_ == View::map ? 4 : 3));
    for (const BodyId body : bodies_) {
        const BodyState state = world.state(body);
        frame.poses.insert(
            frame.poses.end(),
            {quantized(state.pose.position.x, quantum_), quantized(state.pose.position.y, quantum_),
             2 * quantized(state.pose.angle, 1e-3) + (state.asleep ? 1 : 0)});
        if (view_ == View::map) frame.poses.push_back(quantized(state.elevation, quantum_));
    }
    memory_ += frame.memory();
    frames_.push_back(std::move(frame));
    if (frames_.size() > most_frames || memory_ > most_memory) halve();
}

void RecordedFrames::halve() {
    stride_ *= 2;
    const std::uint64_t last = frames_.back().step;
    std::erase_if(frames_, [&](const RecordedFrame& frame) {
        return !wants(frame.step) && frame.step != last;
    });
    memory_ = 0;
    for (const RecordedFrame& frame : frames_) memory_ += frame.memory();
}

std::string RecordedFrames::encoded(bool all_contacts) const {
    std::string out;
    std::vector<std::int64_t> last(frames_.front().poses.size());
    std::vector<std::int64_t> changes(last.size());
    for (const RecordedFrame& frame : frames_) {
        put_varint(out, static_cast<std::int64_t>(frame.step));
        for (std::size_t i = 0; i < last.size(); ++i) {
            const std::int64_t change = frame.poses[i] - last[i];
            put_varint(out, change - changes[i]);
            changes[i] = change;
            last[i] = frame.poses[i];
        }
        out += all_contacts ? frame.contacts : frame.new_contacts;
        out += frame.particles;
    }
    return out;
}

std::string RecordedFrames::encode(std::size_t most_bytes) {
    std::string bytes = encoded(true);
    if (bytes.size() <= most_bytes) return bytes;
    lacks_contacts_ =
        lacks_contacts_ || std::ranges::any_of(frames_, [](const RecordedFrame& frame) {
            return frame.contacts != frame.new_contacts;
        });
    for (bytes = encoded(false); bytes.size() > most_bytes && frames_.size() > 2;
         bytes = encoded(false))
        halve();
    return bytes;
}

std::vector<std::string> RecordedFrames::notes() const {
    std::vector<std::string> notes;
    if (stride_ > 1) {
        notes.push_back(fmt::format(
            "The run is thinned to one step in {}; the poses between are interpolated.", stride_));
    }
    if (particle_stride_ > 1)
        notes.push_back(
            fmt::format("Particles are thinned to as few as one in {}.", particle_stride_));
    if (lacks_contacts_) {
        notes.push_back(fmt::format("Contacts may be shown only as they begin, up to {} a step.",
                                    most_new_contacts));
    }
    return notes;
}

}  // namespace shapekit::draw
