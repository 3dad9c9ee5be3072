#include "tables/cells.hpp"

#include <orrery/base/progress.hpp>
#include <orrery/base/text.hpp>
#include <orrery/model/trace.hpp>
#include <orrery/order/relation.hpp>
#include <orrery/table/columns.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <ctime>

namespace orrery {
namespace {

/// A trace does not record the epoch of its clock, so a timestamp from 1980 to 2255 is taken as Unix time.
bool isUnixTime(const Value& timestamp, std::string_view unit) {
    const double seconds = timestamp.real() * getSecondsPerUnit(unit);
    return seconds > 3.2e8 && seconds < 9e9;
}

/// Returns the place value of the last non-zero digit of `timestamp`, counting three decimals for a fraction.
double findTimestampResolution(const Value& timestamp) {
    if (timestamp.real() != std::trunc(timestamp.real())) {
        return 1e-3;
    }
    std::int64_t digits =
        timestamp.type() == Value::Type::Integer ? timestamp.integer() : std::llround(timestamp.real());
    double resolution = digits == 0 ? std::numeric_limits<double>::infinity() : 1;
    for (; digits != 0 && digits % 10 == 0; digits /= 10) {
        resolution *= 10;
    }
    return resolution;
}

std::string formatTimeOfDay(const Value& timestamp, std::string_view unit, double resolution) {
    constexpr std::int64_t nanosecondsPerSecond = 1'000'000'000;
    const double nanosecondsPerUnit = getSecondsPerUnit(unit) * 1e9;
    // A double cannot hold today's date to the nanosecond.
    const std::int64_t nanoseconds = timestamp.type() == Value::Type::Integer
                                         ? timestamp.integer() * std::llround(nanosecondsPerUnit)
                                         : std::llround(timestamp.real() * nanosecondsPerUnit);
    const std::time_t seconds = nanoseconds / nanosecondsPerSecond;
    std::tm time{};
    gmtime_r(&seconds, &time);
    return fmt::format("{:02}:{:02}:{:02}.{:.{}} UTC", time.tm_hour, time.tm_min, time.tm_sec,
                       fmt::format("{:09}", nanoseconds % nanosecondsPerSecond),
                       resolution * nanosecondsPerUnit < 999 ? 9 : 6);
}

std::string formatTimestampCell(const Value& timestamp, std::string_view unit, double maxResolution) {
    const double resolution = std::min(maxResolution, findTimestampResolution(timestamp));
    return isUnixTime(timestamp, unit) ? formatTimeOfDay(timestamp, unit, resolution)
                                       : escapeControlCharacters(formatQuantity(timestamp.real(), unit, resolution));
}

Value findFirstValue(const Table& table, std::size_t column, const Progress& progress) {
    constexpr std::size_t rowsPerCheck = 1U << 14U;
    for (std::size_t row = 0; row < table.rows; ++row) {
        if (row % rowsPerCheck == 0) {
            progress.check();
        }
        if (Value cell = table.cell(row, column); !cell.isNull()) {
            return cell;
        }
    }
    return {};
}

ColumnType deriveColumnType(const Table& table, std::size_t index, const Progress& progress) {
    const TableColumn& column = table.columns[index];
    if (column.role != TableColumn::Role::Plain) {
        return column.role == TableColumn::Role::SelfValue ? getQuantityType(column.unit) : ColumnType::String;
    }
    const Value value = findFirstValue(table, index, progress);
    if (value.type() == Value::Type::Integer && isUnixTime(value, column.unit)) {
        return ColumnType::Timestamp;
    }
    // Never Integer, as a later cell may have a fraction.
    if (value.isNumber() || (value.isNull() && !column.unit.empty())) {
        return getQuantityType(column.unit);
    }
    return value.type() == Value::Type::Flag ? ColumnType::Boolean : ColumnType::String;
}

} // namespace

Table deriveColumnTypes(Table table, const Progress& progress) {
    for (std::size_t column = 0; column < table.columns.size(); ++column) {
        if (table.columns[column].type == ColumnType::Unspecified) {
            table.columns[column].type = deriveColumnType(table, column, progress);
        }
    }
    return table;
}

std::string getColumnTitle(const TableColumn& column) {
    return column.role == TableColumn::Role::SelfValue ? "self" : column.name;
}

Value convertCellForExport(const Trace& trace, const TableColumn& column, Value cell) {
    if (cell.type() != Value::Type::Integer) {
        return cell;
    }
    const auto id = static_cast<std::uint32_t>(cell.integer());
    switch (column.role) {
    case TableColumn::Role::Event: return trace.formatEventId(EventId::fromBits(id));
    case TableColumn::Role::Group: return formatGroupPath(trace, id);
    case TableColumn::Role::Lane: return trace.lanes[id].name;
    default: return cell;
    }
}

CellFormatter::CellFormatter(const Table& table) {
    constexpr std::size_t maxRowCount = 256;
    for (std::size_t column = 0; column < table.columns.size(); ++column) {
        if (table.columns[column].type != ColumnType::Timestamp) {
            continue;
        }
        for (std::size_t row = 0; row < std::min(table.rows, maxRowCount); ++row) {
            timestampResolution_ = std::min(timestampResolution_, findTimestampResolution(table.cell(row, column)));
        }
    }
}

std::string CellFormatter::format(const Trace& trace, const TableColumn& column, const Value& cell) const {
    if (column.role == TableColumn::Role::Node && column.type != ColumnType::Integer &&
        cell.type() == Value::Type::Integer) {
        return escapeControlCharacters(trace.getLabel(static_cast<NodeId>(cell.integer())));
    }
    if (cell.isNumber() && column.type == ColumnType::Timestamp) {
        return formatTimestampCell(cell, column.unit, timestampResolution_);
    }
    if (cell.isNumber() && (column.role == TableColumn::Role::Plain || column.role == TableColumn::Role::SelfValue)) {
        return formatEscapedQuantity(cell.real(), column.unit);
    }
    return escapeControlCharacters(convertCellForExport(trace, column, cell).display());
}

std::string formatCell(const Trace& trace, const TableColumn& column, const Value& cell) {
    return CellFormatter().format(trace, column, cell);
}

std::string formatTimestamp(Time time, std::string_view unit) {
    return formatTimestampCell(time, unit, std::numeric_limits<double>::infinity());
}

std::string formatNodeField(const Trace& trace, NodeField field, NodeId node) {
    return formatCell(trace, describeNodeField(trace, field), getNodeField(trace, field, node));
}

std::string formatEscapedQuantity(double amount, std::string_view unit) {
    return escapeControlCharacters(formatQuantity(amount, unit));
}

std::string formatValueWithPercent(const Trace& trace, double value, std::string_view separator) {
    const double total = trace.nodes.value[0];
    const std::string amount = formatEscapedQuantity(value, trace.valueUnit);
    return total > 0 ? fmt::format("{}{}({})", amount, separator, formatPercentage(value / total)) : amount;
}

} // namespace orrery
