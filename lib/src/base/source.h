#pragma once

#include <shapekit/finding.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace shapekit {

/// Turns byte offsets in decoded text into lines, columns and excerpts. Lines end at LF, CRLF or
/// CR. It costs nothing until asked, then constant time an answer, however long the line.
/// One thread at a time.
class Source {
public:
    /// `text` must outlive this.
    Source(std::string name, std::string_view text) : name_(std::move(name)), text_(text) {}

    const std::string& name() const { return name_; }
    std::string_view text() const { return text_; }

    Location locate(std::size_t offset) const;

    /// An error at `offset`, with its excerpt and caret.
    Finding finding(Rule rule, std::size_t offset, std::string message,
                    std::string help = {}) const;

private:
    struct Position {
        std::uint32_t line = 1;
        std::uint32_t column = 1;
    };

    Position advance(Position position, std::size_t from, std::size_t to) const;

    std::string name_;
    std::string_view text_;
    mutable std::vector<Position> milestones_;  ///< At even steps, as far as has been asked.
};

}  // namespace shapekit
