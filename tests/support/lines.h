#pragma once

#include <sstream>
#include <string>
#include <vector>

namespace shapekit::test {

using Lines = std::vector<std::string>;

inline Lines lines_in(const std::string& text) {
    Lines lines;
    std::istringstream stream(text);
    for (std::string line; std::getline(stream, line);) lines.push_back(line);
    return lines;
}

/// The words of `text` between `start` and `end`.
inline Lines words_between(const std::string& text, const std::string& start,
                           const std::string& end) {
    const std::size_t first = text.find(start) + start.size();
    std::istringstream stream(text.substr(first, text.find(end, first) - first));
    Lines words;
    for (std::string word; stream >> word;)
        if (word != "\\") words.push_back(word);
    return words;
}

}  // namespace shapekit::test
