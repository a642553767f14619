#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Changing parts of a text file and keeping the rest.

namespace shapekit {

/// `text` takes the place of the bytes from `begin` to `end`. It breaks lines with line feeds.
struct Edit {
    std::size_t begin = 0;
    std::size_t end = 0;
    std::string text;
};

/// Makes the edits in the decoded `text` of the file `original`, and encodes the result as that
/// file was, with its kind of line break. Edits at one place keep their order.
std::string apply_edits(std::string_view original, std::string_view text, std::vector<Edit> edits);

/// The spaces and tabs between the start of a line and `at`; nothing if anything else is there.
std::optional<std::string_view> indent_before(std::string_view text, std::size_t at);

/// The first place at or after `at` that is not a space or a tab.
std::size_t skip_blanks(std::string_view text, std::size_t at);

/// The comments from inside a shape that spans lines.
struct InnerComments {
    std::string above;   ///< Each ends its line.
    std::string beside;  ///< Those that allow a rule, which must stay on the shape's line.
};

InnerComments comments_in(std::string_view shape, std::string_view line_break);

/// The comments that allow a rule, from `begin` to the end of the line that holds `end`, each after
/// two spaces. They are for the further pieces of a shape that is split.
std::string allow_comments(std::string_view text, std::size_t begin, std::size_t end);

/// Removes `begin` to `end`, and their line too if that leaves it blank.
Edit removal(std::string_view text, std::size_t begin, std::size_t end);

}  // namespace shapekit
