#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "world/contact_log.h"
#include "world/particles/swarm.h"

namespace shapekit {

/// The particles that have stuck to something.
class Riders {
public:
    struct Rider {
        Party party;
        std::optional<BodyIndex> host;  ///< Unset for the map view's ground.
        Raised position;                ///< In the host's coordinates.
        Raised normal;                  ///< Likewise, out of the host.

        Particle particle(const Stage& stage) const;
    };

    const std::vector<Rider>& all() const { return riders_; }
    void add(const Rider& rider, double mass);

    /// The mass of the particles on a body.
    double load_on(BodyIndex body) const;

    /// Drops those whose host has gone or has filtered them out, and logs the others' contacts.
    void ride(const Swarm& swarm, const Stage& stage, ContactLog& log);

    /// Drops those that have expired or been carried off the grid.
    void thin_out(const Swarm& swarm, const Stage& stage);

private:
    std::vector<Rider> riders_;
    std::unordered_map<BodyIndex, double> loads_;
};

}  // namespace shapekit
