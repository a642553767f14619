#include "formats/content.h"

#include <algorithm>

#include "base/unicode.h"
#include "base/words.h"

namespace shapekit {

bool FileContent::is_named(std::string_view ending) const {
    return lower_case(name_).ends_with(ending);
}

const Result<std::string_view>& FileContent::text() const {
    if (!text_) text_ = decode_text(bytes_, name_, converted_);
    return *text_;
}

std::string_view FileContent::start() const {
    const std::string_view all = text() ? *text() : std::string_view();
    // Joining files can leave a second byte order mark.
    return all.substr(std::min(all.find_first_not_of(" \t\r\n\xEF\xBB\xBF"), all.size()));
}

Result<Document>& FileContent::parsed(Syntax syntax) const {
    std::optional<Result<Document>>& kept = syntax == Syntax::json ? json_ : json_or_yaml_;
    // One byte over is enough to be refused.
    if (!kept)
        kept = Document::parse(std::string(bytes_.substr(0, max_bytes_ + 1)), name_,
                               {syntax, max_bytes_});
    return *kept;
}

Syntax FileContent::likely_syntax() const {
    const bool may_be_json = start().starts_with('{') || start().starts_with('/');
    return may_be_json && json() ? Syntax::json : Syntax::by_content;
}

const Result<Document>& FileContent::json() const { return parsed(Syntax::json); }
const Result<Document>& FileContent::document() const { return parsed(likely_syntax()); }
Result<Document> FileContent::take_document() && { return std::move(parsed(likely_syntax())); }

bool FileContent::has_key(std::string_view key) const {
    if (!document()) return find_key(key) != std::string_view::npos;
    return static_cast<bool>(document()->root()[key]);
}

std::size_t FileContent::find_key(std::string_view key) const {
    constexpr auto npos = std::string_view::npos;
    constexpr std::string_view before_key = " \t\r\n\"'{,";
    const std::string_view all = start();
    for (std::size_t at = all.find(key); at != npos; at = all.find(key, at + 1)) {
        const std::size_t next = all.find_first_not_of(" \t\"'", at + key.size());
        if (next != npos && all[next] == ':' && (at == 0 || before_key.find(all[at - 1]) != npos))
            return at;
    }
    return npos;
}

}  // namespace shapekit
