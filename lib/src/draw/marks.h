#pragma once

#include <shapekit/inspect.h>

#include <span>

#include "draw/labels.h"
#include "draw/layout.h"

// Findings on a picture, and their list below it. Both number them from 1.

namespace shapekit::draw {

inline constexpr std::size_t most_listed = 40;

/// Rings and tags those that have a point in the world, and no site.
void add_marks(Panel& panel, Labeller& labels, std::span<const SitedFinding* const> listed);

/// `all` counts those that are not listed too. One that is in any of `other_files` names it.
void add_list(PictureLayout& layout, std::span<const SitedFinding* const> listed, std::size_t all,
              std::span<const std::string> other_files = {});

}  // namespace shapekit::draw
