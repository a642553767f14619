#pragma once

#include <shapekit/vec2.h>

#include <string>
#include <string_view>
#include <unordered_map>

// Writing C.

namespace shapekit {

std::string c_float(double value);
std::string c_point(Vec2 point);

/// In ASCII, quotes included.
std::string c_string(std::string_view text);

/// An `identifier` in capitals.
std::string c_macro_name(std::string_view name);

/// An array in which equal runs of items are written once.
class CArray {
public:
    /// `declaration` is all that goes before its name.
    CArray(std::string_view declaration, std::string name)
        : declaration_(declaration), name_(std::move(name)) {}

    /// Gives a pointer to the `count` items that `rows` spell out.
    std::string add(const std::string& rows, std::size_t count);

    /// The same for items that must have places of their own.
    void append(const std::string& rows, std::size_t count);

    /// C has no empty arrays, so these are nothing and NULL for one.
    std::string definition() const;
    std::string pointer() const { return size_ == 0 ? "NULL" : name_; }

private:
    std::string_view declaration_;
    std::string name_;
    std::string rows_;
    std::size_t size_ = 0;
    std::unordered_map<std::string, std::size_t> starts_;
};

}  // namespace shapekit
