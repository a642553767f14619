#pragma once

#include <shapekit/world.h>

#include <compare>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace shapekit {

/// One side of an event in a single number, which sorts as events do: the terrain, bodies, and
/// then particles by emitter and number.
class Party {
public:
    static constexpr unsigned number_bits = 42;
    static constexpr std::size_t max_emitters = (std::size_t{1} << (64 - number_bits)) - 1;

    constexpr Party() = default;

    static constexpr Party of_particle(std::size_t emitter, std::uint64_t number) {
        return Party((std::uint64_t{emitter + 1} << number_bits) | (number & number_mask));
    }

    static constexpr Party of(BodyId id, std::uint64_t number = 0) {
        return is_emitter(id) ? of_particle(id - first_emitter_id, number) : Party(BodyId{id + 1});
    }

    constexpr bool is_particle() const { return bits_ > number_mask; }

    /// Particles only: the emitter, counted from 0.
    constexpr std::size_t emitter() const { return (bits_ >> number_bits) - 1; }

    constexpr std::uint64_t number() const { return is_particle() ? bits_ & number_mask : 0; }

    constexpr BodyId id() const {
        return static_cast<BodyId>(is_particle() ? first_emitter_id + emitter() : bits_ - 1);
    }

    constexpr std::uint64_t bits() const { return bits_; }

    friend constexpr auto operator<=>(Party, Party) = default;

private:
    static constexpr std::uint64_t number_mask = (std::uint64_t{1} << number_bits) - 1;

    explicit constexpr Party(std::uint64_t bits) : bits_(bits) {}

    std::uint64_t bits_ = 0;
};

using Parties = std::pair<Party, Party>;

constexpr Parties parties_of(const Event& event) {
    return {Party::of(event.a, event.particle_a), Party::of(event.b, event.particle_b)};
}

}  // namespace shapekit
