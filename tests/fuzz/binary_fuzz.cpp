#include <shapekit/asset.h>

#include "base/hash.h"
#include "formats/native/binary.h"
#include "fuzz/checks.h"

namespace shapekit::fuzz {
namespace {

void put(std::string& bytes, std::size_t at, std::uint64_t value) {
    for (std::size_t i = 0; i < 8; ++i) bytes[at + i] = static_cast<char>(value >> 8 * i);
}

/// With the right size and checksum, without which the reader would look no further.
std::string sealed(std::string bytes) {
    constexpr std::size_t size_field = 16;
    const std::size_t end = bytes.size() - shapeb::checksum_bytes;
    put(bytes, size_field, bytes.size());
    put(bytes, end, hash_bytes(std::as_bytes(std::span(bytes).first(end))));
    return bytes;
}

}  // namespace

void try_input(std::string_view input) {
    const std::string name = "input.shapeb";
    (void)load_content(input, name, {.format = "shapeb"});
    if (!input.starts_with(shapeb::magic) ||
        input.size() < shapeb::header_bytes + shapeb::checksum_bytes)
        return;
    const std::string bytes = sealed(std::string(input));
    try_shape_file(bytes, name);
    (void)load_content(bytes, name, {.body = "crate"});
}

}  // namespace shapekit::fuzz
