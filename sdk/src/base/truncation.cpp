#include <orrery/base/truncation.hpp>

namespace orrery {
namespace {

constexpr std::size_t maxNumberLength = 32;

/// A comma may separate thousands or list elements, so it stays with the digits before it: "65,…".
bool isInsideNumber(std::string_view text, std::size_t offset) {
    const auto isDigitAt = [&](std::size_t index) {
        return index < text.size() && text[index] >= '0' && text[index] <= '9';
    };
    if (offset == 0 || offset >= text.size()) {
        return false;
    }
    if (text[offset] == '.' || text[offset] == ',') {
        return isDigitAt(offset - 1) && isDigitAt(offset + 1);
    }
    return isDigitAt(offset) && (isDigitAt(offset - 1) || (text[offset - 1] == '.' && isDigitAt(offset - 2)));
}

} // namespace

std::size_t findTruncationOffsetBefore(std::string_view text, std::size_t offset) {
    for (std::size_t distance = 0; distance <= maxNumberLength; ++distance) {
        if (!isInsideNumber(text, offset - distance)) {
            return offset - distance;
        }
    }
    return offset;
}

std::size_t findTruncationOffsetAfter(std::string_view text, std::size_t offset) {
    for (std::size_t distance = 0; distance <= maxNumberLength; ++distance) {
        if (!isInsideNumber(text, offset + distance)) {
            return offset + distance;
        }
    }
    return offset;
}

} // namespace orrery
