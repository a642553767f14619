#pragma once

#include <shapekit/finding.h>

#include <cstdint>
#include <stdexcept>
#include <string>
#include <utility>
#include <variant>

namespace shapekit {

enum class Errc : std::uint8_t {
    io,                ///< A file that the caller named could not be read or written.
    invalid_input,     ///< The content of a file, or a shape, is at fault.
    invalid_argument,  ///< A value that the caller passed is out of range.
    diverged,          ///< A simulation's state is no longer finite.
};

/// Why a call failed.
struct Error {
    Errc code = Errc::invalid_input;
    std::string message;  ///< One line that names the cause.
    Findings findings;    ///< Every flaw found, where an input is at fault.
};

/// A value, or the error that prevented it. Test it before use: reading the value of a failed
/// result throws `std::logic_error` with the error's message.
template <class T>
class [[nodiscard]] Result {
public:
    Result(T value) : state_(std::in_place_index<0>, std::move(value)) {}
    Result(Error error) : state_(std::in_place_index<1>, std::move(error)) {}

    explicit operator bool() const { return state_.index() == 0; }

    T& operator*() & { return *operator->(); }
    const T& operator*() const& { return *operator->(); }
    T operator*() && { return std::move(*operator->()); }
    T* operator->() { return &value_of(*this); }
    const T* operator->() const { return &value_of(*this); }

    /// Only for a failed result.
    const Error& error() const { return std::get<1>(state_); }

private:
    static auto& value_of(auto& self) {
        if (!self) throw std::logic_error(self.error().message);
        return std::get<0>(self.state_);
    }

    std::variant<T, Error> state_;
};

/// Success, or an error.
template <>
class [[nodiscard]] Result<void> {
public:
    Result() = default;
    Result(Error error) : state_(std::move(error)) {}

    explicit operator bool() const { return state_.index() == 0; }

    /// Only for a failed result.
    const Error& error() const { return std::get<1>(state_); }

private:
    std::variant<std::monostate, Error> state_;
};

}  // namespace shapekit
