#pragma once

#include <shapekit/finding.h>

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "draw/panel.h"

namespace shapekit::draw {

/// Places labels on a panel greedily: each takes the first of its candidates that no label covers.
/// Places are in pixels.
class Labeller {
public:
    explicit Labeller(const Panel& panel);

    /// Keeps words off a symbol.
    void reserve(Vec2 at, double radius);

    /// Keeps other bodies' names off a body that is under 60 pixels across.
    void keep_clear(const Bounds& body);

    /// At the first of `middles` that is free. Left out if none is.
    void add(TextLine text, std::span<const Vec2> middles);

    /// A body's name: on `piece` if it fits there, or else beside it if that is allowed.
    void add_name(const std::string& name, const Bounds& piece, bool may_be_beside);

    /// A finding's name in a box, with a line to `at`, by preference in the direction of `away`.
    void add_tag(const std::string& text, Severity severity, Vec2 at, Vec2 away);

private:
    std::optional<Vec2> claim(Vec2 size, std::span<const Vec2> middles);

    Picture* picture_;
    Bounds box_;
    std::vector<Bounds> taken_;
    std::vector<Bounds> bodies_;
    std::optional<std::ptrdiff_t> first_tag_;  ///< Among the primitives; leaders go before it.
};

}  // namespace shapekit::draw
