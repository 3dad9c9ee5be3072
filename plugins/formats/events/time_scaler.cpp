#include "time_scaler.hpp"

#include <orrery/base/text.hpp>

#include <cmath>

namespace orrery::events {
namespace {

// Each unit is 1/1000 of the previous one.
constexpr auto physicalUnits = std::to_array<std::string_view>({"s", "ms", "us", "ns"});
constexpr auto unitPrefixes = std::to_array<std::string_view>({"", "milli", "micro", "nano"});
constexpr auto powersOf1000 = std::to_array<Time>({1, 1'000, 1'000'000, 1'000'000'000});

} // namespace

template <typename Visit> void TimeScaler::forEachTime(Visit visit) {
    const auto visitEvent = [&](EventId event) {
        const Buffer<std::uint8_t>& decimals = decimals_.getColumn(event.source());
        if (const Time digits = builder_.timeOf(event); digits != never) {
            visit(event, DecimalTime{digits, event.row() < decimals.size() ? decimals[event.row()] : std::uint8_t{0}});
        }
    };
    for (std::uint32_t row = firstInstant_; row < builder_.instantCount(); ++row) {
        visitEvent(EventId::instant(row));
    }
    for (NodeId node = firstNode_; node < builder_.nodeCount(); ++node) {
        visitEvent(EventId::startOf(node));
        visitEvent(EventId::endOf(node));
    }
}

void TimeScaler::includeTime(DecimalTime time) {
    maxDecimals_ = std::max(maxDecimals_, int{time.decimals});
    maxMagnitude_ = std::max(maxMagnitude_, std::abs(static_cast<double>(time.digits) /
                                                     static_cast<double>(powersOf1000[time.decimals / 3])));
}

Time TimeScaler::rescaleTime(DecimalTime time) const {
    const auto [digits, decimals] = time;
    const Time factor = powersOf1000[std::abs(unitDecimals_ - decimals) / 3];
    return unitDecimals_ >= decimals ? digits * factor : (digits / factor) + (digits % factor * 2 / factor);
}

std::string TimeScaler::finish(const std::string& unit) {
    if (maxDecimals_ == 0) {
        builder_.setTimeUnit(unit);
        return unit;
    }
    forEachTime([&](EventId /*event*/, DecimalTime time) { includeTime(time); });
    const auto* const physicalUnit = std::ranges::find(physicalUnits, unit);
    const bool isPhysical = physicalUnit != physicalUnits.end();
    int stepCount =
        std::min(maxDecimals_ / 3, isPhysical ? static_cast<int>(physicalUnits.end() - physicalUnit - 1) : 3);
    while (stepCount > 0 && maxMagnitude_ * static_cast<double>(powersOf1000[stepCount]) > 9e18) {
        --stepCount;
    }
    unitDecimals_ = 3 * stepCount;
    forEachTime([&](EventId event, DecimalTime time) { builder_.setTime(event, rescaleTime(time)); });

    std::string scaledUnit =
        isPhysical ? std::string(physicalUnit[stepCount]) : std::string(unitPrefixes[stepCount]) + unit;
    builder_.setTimeUnit(scaledUnit);
    if (unitDecimals_ < maxDecimals_) {
        builder_.addNote(Note::Level::Info, "Times are rounded to whole " + escapeControlCharacters(scaledUnit) + ".");
    } else {
        builder_.addNote(Note::Level::Info,
                         "Times have fractions, so they are counted in " + escapeControlCharacters(scaledUnit) + ".");
    }
    return scaledUnit;
}

} // namespace orrery::events
