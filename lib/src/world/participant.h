#pragma once

#include <shapekit/world.h>

#include <cassert>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace shapekit {

/// One side of an event in a single number, which sorts as events do: the terrain, bodies, and
/// then particles by emitter and number. The low bits hold id + 1 or the particle's number, and the
/// high bits 0 or the emitter + 1.
class Participant {
public:
    static constexpr unsigned number_bits = 42;
    static constexpr std::size_t max_emitters = (std::size_t{1} << (64 - number_bits)) - 1;

    constexpr Participant() = default;

    static constexpr Participant of_particle(std::size_t emitter, std::uint64_t number) {
        return Participant((std::uint64_t{emitter + 1} << number_bits) | (number & number_mask));
    }

    static constexpr Participant of(BodyId id, std::uint64_t number = 0) {
        return is_emitter(id) ? of_particle(id - first_emitter_id, number)
                              : Participant(BodyId{id + 1});
    }

    constexpr bool is_particle() const { return bits_ > number_mask; }

    /// The emitter of a particle, counted from 0.
    constexpr std::size_t emitter() const {
        assert(is_particle());
        return (bits_ >> number_bits) - 1;
    }

    constexpr std::uint64_t number() const { return is_particle() ? bits_ & number_mask : 0; }

    constexpr BodyId id() const {
        return static_cast<BodyId>(is_particle() ? first_emitter_id + emitter() : bits_ - 1);
    }

    constexpr std::uint64_t bits() const { return bits_; }

    friend constexpr auto operator<=>(Participant, Participant) = default;

private:
    static constexpr std::uint64_t number_mask = (std::uint64_t{1} << number_bits) - 1;

    explicit constexpr Participant(std::uint64_t bits) : bits_(bits) {}

    std::uint64_t bits_ = 0;
};

using ParticipantPair = std::pair<Participant, Participant>;

constexpr ParticipantPair pair_of(const Event& event) {
    return {Participant::of(event.a, event.particle_a), Participant::of(event.b, event.particle_b)};
}

}  // namespace shapekit
