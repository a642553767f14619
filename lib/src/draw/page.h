#pragma once

#include <string>
#include <string_view>

namespace shapekit::draw {

/// page/page.html with its style and scripts inside it, which the build makes.
std::string_view page_template();

/// The page that plays `run`, which is the JSON of a `Recording`.
std::string playback_page(std::string_view title, std::string_view run);

/// A page that only shows a picture.
std::string picture_page(std::string_view title, std::string_view svg);

}  // namespace shapekit::draw
