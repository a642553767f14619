#include "world/particles/crowds.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>
#include <vector>

namespace shapekit {
namespace {

constexpr std::size_t shown_in_spot = 4;

struct CrowdMember {
    std::uint64_t spot;
    Participant key;
    std::uint32_t particle;
};

/// A hash of the spot that a particle is in.
std::uint64_t spot_of(const FreeParticle& particle, std::span<const double> radii) {
    constexpr std::uint64_t exponent = std::uint64_t{0x7ff} << 52;
    std::uint64_t hash = std::bit_cast<std::uint64_t>(2 * radii[particle.key.emitter()]) & exponent;
    const double scale = 1 / std::bit_cast<double>(hash);
    for (const double x : {particle.position.xy.x, particle.position.xy.y, particle.position.z}) {
        // The addition rounds to a whole number.
        hash = (std::rotl(hash, 29) ^ std::bit_cast<std::uint64_t>(scale * x + 0x1.8p52)) *
               0x9e37'79b9'7f4a'7c15;
    }
    return hash;
}

}  // namespace

void hide_crowds(std::span<FreeParticle> particles, std::span<const std::uint32_t> suspects,
                 std::span<const double> radii) {
    // A rough count, in which spots may share a counter, leaves few to be sorted.
    const auto bits = static_cast<int>(std::bit_width(2 * suspects.size() + 1));
    std::vector<std::uint8_t> counts(std::size_t{1} << bits);
    for (const std::uint32_t i : suspects) {
        std::uint8_t& count = counts[spot_of(particles[i], radii) >> (64 - bits)];
        if (count <= shown_in_spot) ++count;
    }
    std::vector<CrowdMember> gathered;
    for (const std::uint32_t i : suspects) {
        const std::uint64_t spot = spot_of(particles[i], radii);
        particles[i].company = Company::alone;
        if (counts[spot >> (64 - bits)] > shown_in_spot)
            gathered.push_back({spot, particles[i].key, i});
    }
    std::ranges::sort(gathered, {}, [](const CrowdMember& a) { return std::pair(a.spot, a.key); });
    for (std::size_t i = shown_in_spot; i < gathered.size(); ++i) {
        const CrowdMember& earlier = gathered[i - shown_in_spot];
        if (earlier.spot != gathered[i].spot) continue;
        particles[gathered[i].particle].company = Company::hidden;
        for (const CrowdMember& member : std::span(&earlier, shown_in_spot)) {
            Company& company = particles[member.particle].company;
            company = std::max(company, Company::suspect);
        }
    }
}

}  // namespace shapekit
