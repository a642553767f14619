#pragma once

#include <string>
#include <string_view>

// Keeps users' text as text wherever it is written. Bytes that are not UTF-8 become U+FFFD.

namespace shapekit {

/// A JSON string, quotes included; YAML reads it the same way.
std::string json_string(std::string_view text);

/// For XML content or a quoted attribute. What XML cannot hold becomes U+FFFD.
std::string xml_text(std::string_view text);

/// One line that cannot move the cursor, set a colour or turn the text around. Each character
/// gives one character, so a caret below it stays in place.
std::string terminal_text(std::string_view text);

/// A CSV field, quoted where it has to be. What a spreadsheet would run as a formula gets a `'`
/// in front.
std::string csv_field(std::string_view text);

}  // namespace shapekit
