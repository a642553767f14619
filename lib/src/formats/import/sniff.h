#pragma once

#include <string>
#include <string_view>
#include <vector>

// Telling formats apart at next to no cost to the files of other formats.

namespace shapekit {

/// The content as UTF-8 from its first character that is not a space, if `first` is that one;
/// else nothing. It may lie in `storage`.
std::string_view text_starting_with(char first, std::string_view content, std::string& storage);

/// The keys of a JSON file's outermost object, as written. None if it is not one, or if it starts
/// as shapekit's own assets do, which takes a few bytes to see.
std::vector<std::string> json_root_keys(std::string_view content);

/// The first word of a text file, of ASCII letters only, in lower case.
std::string first_word(std::string_view content);

}  // namespace shapekit
