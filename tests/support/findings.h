#pragma once

#include <shapekit/asset.h>

#include <string>
#include <string_view>

namespace shapekit::test {

/// The rules' names, with spaces between.
std::string rules_of(const Findings& findings);

/// The same, with each as "line:column:rule".
std::string places_of(const Findings& findings);

/// What `validate` finds in a file called test.shape.
Findings findings_in(std::string_view content, const CheckOptions& options = {});

/// Of the first body of a file that loads.
double area_of(std::string_view content, const CheckOptions& options = {});

bool contains(std::string_view text, std::string_view part);

std::string repeated(std::string_view part, std::size_t count);

}  // namespace shapekit::test
