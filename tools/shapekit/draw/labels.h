#pragma once

#include <shapekit/finding.h>

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "draw/panel.h"

namespace shapekit::tool::draw {

/// Puts words on a panel where they cover no others; those that come first have the first choice.
/// Places are in pixels.
class Labeller {
public:
    explicit Labeller(const Panel& panel);

    /// Keeps words off a symbol.
    void reserve(Vec2 at, double radius);

    /// Keeps the names of others off a body, if it is small enough for one to hide it.
    void keep_clear(const Bounds& body);

    /// At the first of `middles` that is free. Says whether one was.
    bool add(Text text, std::span<const Vec2> middles);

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
    std::optional<std::ptrdiff_t> first_tag_;  ///< Among the marks. Lines go under every tag.
};

}  // namespace shapekit::tool::draw
