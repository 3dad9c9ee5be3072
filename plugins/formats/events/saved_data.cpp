#include "saved_data.hpp"

#include <orrery/base/text.hpp>
#include <orrery/build/remapping.hpp>

#include <bit>
#include <cmath>

namespace orrery::events {
namespace {

std::string getMemberText(const Json& line, std::string_view key) {
    return std::string(line[key].text());
}

/// Parses "7", "12.start" or "12.end".
EventId parseSavedEvent(const JsonEvent& jsonEvent, const Json& value) {
    const std::string_view text = value.text();
    if (text.ends_with(".start") || text.ends_with(".end")) {
        const std::uint32_t node = parseRow(jsonEvent, value, text.substr(0, text.rfind('.')));
        return text.ends_with(".end") ? EventId::endOf(node) : EventId::startOf(node);
    }
    return EventId::instant(parseRow(jsonEvent, value, text));
}

std::uint8_t parseFlags(const Json& flags, std::span<const NamedFlag> knownFlags) {
    std::uint8_t bits = 0;
    for (const Json& flag : flags) {
        if (const auto found = std::ranges::find(knownFlags, flag.text(), &NamedFlag::name);
            found != knownFlags.end()) {
            bits |= found->bit;
        }
    }
    return bits;
}

template <typename T> T getValueOr(const PerEventBuffer<T>& values, EventId event, T defaultValue) {
    const Buffer<T>* column = event.source() == EventId::Source::Start ? &values.starts : &values.ends;
    column = event.isInstant() ? &values.instants : column;
    return event.row() < column->size() ? (*column)[event.row()] : defaultValue;
}

/// Returns `base` with each element of `overrides`, which uses the builder's ids, that is not `unsetValue`.
template <typename T>
PerEvent<T> applyOverrides(const PerEvent<T>& base, const PerEventBuffer<T>& overrides, T unsetValue,
                           std::span<const NodeId> newIds) {
    const auto getValue = [&](EventId builderEvent) {
        const T value = getValueOr(overrides, builderEvent, unsetValue);
        return value != unsetValue ? value : base[remapEvent(builderEvent, newIds)];
    };
    PerEventBuffer<T> result;
    for (std::uint32_t row = 0; row < base.instants.size(); ++row) {
        result.instants.push_back(getValue(EventId::instant(row)));
    }
    if (!base.starts.empty()) {
        result.starts = scatterNodes(newIds, [&](NodeId node) { return getValue(EventId::startOf(node)); });
        result.ends = scatterNodes(newIds, [&](NodeId node) { return getValue(EventId::endOf(node)); });
    }
    return std::move(result).finish();
}

template <typename T> bool hasValues(const PerEventBuffer<T>& values) {
    return !values.instants.empty() || !values.starts.empty() || !values.ends.empty();
}

} // namespace

void CellStore::setCell(std::uint32_t id, const Json& value) {
    Value cell = value.isText() ? Value("") : value.toValue();
    const Value::Type type = cell.type();
    std::int64_t content = cell.integer();
    if (type == Value::Type::Real) {
        content = std::bit_cast<std::int64_t>(cell.real());
    } else if (type == Value::Type::Text) {
        content = texts_.intern(value.text());
    } else if (type == Value::Type::List || type == Value::Type::Map) {
        content = std::ssize(structures_);
        structures_.push_back(std::move(cell));
    }
    types_.put(EventId::fromBits(id), type);
    contents_.put(EventId::fromBits(id), content);
}

Value CellStore::getCell(std::uint32_t id) const {
    const std::int64_t content = getValueOr(contents_, EventId::fromBits(id), std::int64_t{0});
    switch (getValueOr(types_, EventId::fromBits(id), Value::Type::Null)) {
    case Value::Type::Null: return {};
    case Value::Type::Flag: return content != 0;
    case Value::Type::Integer: return content;
    case Value::Type::Real: return std::bit_cast<double>(content);
    case Value::Type::Text: return texts_[static_cast<StringId>(content)];
    default: return structures_[content];
    }
}

bool SavedDataReader::readDeclaration(const JsonEvent& jsonEvent, IdScope& scope) {
    const Json& line = *jsonEvent.value;
    const std::string_view declarationKind = line["orrery"].text();
    if (declarationKind == "message" || declarationKind == "order") {
        const Message message{parseSavedEvent(jsonEvent, line["from"]), parseSavedEvent(jsonEvent, line["to"])};
        messages_.push_back({message, locations_.packLocation(jsonEvent.line), &scope, declarationKind == "order"});
    } else if (declarationKind == "junction") {
        addJunction(jsonEvent, scope);
    } else if (declarationKind == "row") {
        addRow(jsonEvent, scope);
    } else if (declarationKind == "table") {
        declareTable(jsonEvent, scope);
    } else if (declarationKind == "column") {
        declareColumn(jsonEvent);
    } else if (declarationKind == "detail") {
        builder_.setDetail(line["name"].text(), line["value"].toValue());
    } else if (declarationKind == "note") {
        addNote(jsonEvent);
    } else if (declarationKind == "problem") {
        const auto readCount = [&](std::string_view key, std::int64_t defaultValue) {
            return static_cast<std::uint64_t>(std::max<std::int64_t>(jsonEvent.parseInt64(line[key], defaultValue), 0));
        };
        builder_.addProblem(line["name"].text(),
                            {getMemberText(line, "file"), readCount("line", 0), readCount("column", 0)},
                            readCount("count", 1));
    } else {
        return false;
    }
    return true;
}

void SavedDataReader::addJunction(const JsonEvent& jsonEvent, IdScope& scope) {
    const Json& line = *jsonEvent.value;
    const std::uint32_t number = parseRow(jsonEvent, line["number"], line["number"].text());
    const Time time = jsonEvent.parseTime(line["time"]);
    const Time animationTime = jsonEvent.parseTime(line["at"]);
    if (time == never) {
        jsonEvent.throwParseError("a junction needs the key 'time'");
    }
    const EventId junction = builder_.addInstant(EventKind::Mark, noLane, time);
    scope.numberedInstants.insert(number, junction.bits());
    patch_->flags.put(junction, EventFlag::hidden | EventFlag::junction);
    if (animationTime != never) {
        patch_->animationTimes.put(junction, animationTime, never);
    }
}

void SavedDataReader::addNote(const JsonEvent& jsonEvent) {
    const Json& line = *jsonEvent.value;
    const std::string text = getMemberText(line, "text");
    builder_.addNote(parseEnum<Note::Level>(jsonEvent, line["level"], levelNames), text);
    if (const std::string tableName = getMemberText(line, "table"); !tableName.empty()) {
        builder_.amend([text, tableName](Trace& trace, std::span<const NodeId> /*newIds*/) {
            std::ranges::find(trace.notes, text, &Note::text)->tableName = tableName;
        });
    }
}

void SavedDataReader::declareColumn(const JsonEvent& jsonEvent) {
    const Json& line = *jsonEvent.value;
    ExtraColumn column{.name = getMemberText(line, "name"),
                       .help = getMemberText(line, "help"),
                       .subject = parseEnum<ExtraColumn::Subject>(jsonEvent, line["subject"], subjectNames),
                       .scale = parseEnum<ExtraColumn::Scale>(jsonEvent, line["scale"], scaleNames),
                       .unit = getMemberText(line, "unit"),
                       .isTotal = line["is_total"].isTrue(),
                       .value = nullptr,
                       .type = parseEnum<ColumnType>(jsonEvent, line["type"], typeNames)};
    column.role = line["role"].exists() ? parseEnum<ExtraColumn::Role>(jsonEvent, line["role"], columnRoleNames)
                                        : inferRole(column);
    // Logs that are merged share a column.
    if (columnIndexes_.try_emplace({column.subject, column.name}, columns_.size()).second) {
        columns_.push_back({std::move(column)});
    }
}

void SavedDataReader::setCells(const JsonEvent& jsonEvent, const Json& cells, ExtraColumn::Subject subject,
                               std::uint32_t id) {
    for (const Json& cell : cells) {
        const auto found = columnIndexes_.find({subject, std::string(cell.key())});
        if (found == columnIndexes_.end()) {
            jsonEvent.throwParseError("no earlier line declares the column '" + truncateText(cell.key(), 40) + "'");
        }
        columns_[found->second].cells->setCell(id, cell);
    }
}

void SavedDataReader::declareTable(const JsonEvent& jsonEvent, IdScope& scope) {
    const Json& line = *jsonEvent.value;
    SavedTable saved{
        .table = {getMemberText(line, "name"), getMemberText(line, "title"), line["in_summary"].isTrue(), nullptr},
        .scope = &scope};
    for (const Json& column : line["columns"]) {
        saved.columns.push_back({getMemberText(column, "name"), getMemberText(column, "unit"),
                                 parseEnum<TableColumn::Role>(jsonEvent, column["role"], roleNames),
                                 parseEnum<ColumnType>(jsonEvent, column["type"], typeNames)});
    }
    if (saved.columns.empty()) {
        jsonEvent.throwParseError("the table '" + truncateText(saved.table.name, 40) + "' has no columns");
    }
    tableIndexes_.try_emplace({&scope, saved.table.name}, tables_.size());
    tables_.push_back(std::move(saved));
}

void SavedDataReader::addRow(const JsonEvent& jsonEvent, IdScope& scope) {
    const Json& line = *jsonEvent.value;
    const auto found = tableIndexes_.find({&scope, getMemberText(line, "table")});
    if (found == tableIndexes_.end()) {
        jsonEvent.throwParseError(line["table"], "a table that an earlier line declares");
    }
    SavedTable* const saved = &tables_[found->second];
    Value::List row;
    for (const Json& cell : line["cells"]) {
        const bool isLink = cell.exists() && row.size() < saved->columns.size();
        const TableColumn::Role role = isLink ? saved->columns[row.size()].role : TableColumn::Role::Plain;
        if (role == TableColumn::Role::Node) {
            row.emplace_back(EventId::startOf(parseRow(jsonEvent, cell, cell.text())).bits());
        } else if (role == TableColumn::Role::Lane) {
            row.emplace_back(parseLane(jsonEvent, cell, builder_, scope));
        } else {
            row.push_back(role == TableColumn::Role::Event ? parseSavedEvent(jsonEvent, cell).bits() : cell.toValue());
        }
    }
    if (row.size() != saved->columns.size()) {
        jsonEvent.throwParseError(line["cells"], "a list of " + formatCount(saved->columns.size(), "cell"));
    }
    saved->rows.push_back(std::move(row));
}

void SavedDataReader::readEventData(const JsonEvent& jsonEvent, const Json& eventData, EventId event, IdScope& scope) {
    for (const Json& member : eventData) {
        const std::string_view key = member.key();
        if (key == "number") {
            scope.numberedInstants.insert(parseRow(jsonEvent, member, member.text()), event.bits());
        } else if (key == "at") {
            patch_->animationTimes.put(event, jsonEvent.parseTime(member), never);
        } else if (key == "flags") {
            if (const std::uint8_t bits = parseFlags(member, eventFlagNames); bits != 0) {
                patch_->flags.put(event, bits);
            }
            if (!event.isInstant()) {
                builder_.addFlags(event.row(), parseFlags(member, nodeFlagNames));
            }
        } else if (key == "extent" && !event.isInstant()) {
            patch_->layoutWeights.put(event.row(), jsonEvent.parseDouble(member));
        } else if (key == "self" && !event.isInstant()) {
            patch_->selfValues.put(event.row(), jsonEvent.parseDouble(member),
                                   std::numeric_limits<double>::quiet_NaN());
        } else if (key == "columns" && !event.isInstant()) {
            setCells(jsonEvent, member, ExtraColumn::Subject::Nodes, event.row());
        } else if (key == "event_columns") {
            setCells(jsonEvent, member, ExtraColumn::Subject::Events, event.bits());
        } else if (key != "rank") {
            namedColumns_.readCell(jsonEvent, member, event, scope);
        }
    }
}

void SavedDataReader::addTable(SavedTable& saved) {
    for (std::size_t column = 0; column < saved.columns.size(); ++column) {
        const TableColumn::Role role = saved.columns[column].role;
        if (role != TableColumn::Role::Node && role != TableColumn::Role::Event) {
            continue;
        }
        for (Value::List& row : saved.rows) {
            const auto bits = row[column].isNull() ? noEvent.bits() : static_cast<std::uint32_t>(row[column].integer());
            const EventId event = saved.scope->resolveSavedEvent(EventId::fromBits(bits));
            const std::uint32_t id = role == TableColumn::Role::Node ? event.row() : event.bits();
            row[column] = event == noEvent ? Value() : id;
        }
    }
    saved.table.make = [table = Table::of(std::move(saved.columns), std::move(saved.rows))](
                           const Progress& /*progress*/) { return table; };
    builder_.addTable(std::move(saved.table));
}

void SavedDataReader::finish(ProblemCounter& missingEvents) {
    namedColumns_.finish();
    for (const auto& [message, location, scope, isOrderEdge] : messages_) {
        const EventId from = scope->resolveSavedEvent(message.from);
        const EventId to = scope->resolveSavedEvent(message.to);
        if (from == noEvent || to == noEvent || builder_.timeOf(from) == never || builder_.timeOf(to) == never) {
            missingEvents.add(location);
        } else if (isOrderEdge) {
            patch_->orderEdges.push_back({from, to});
        } else {
            builder_.addMessage(from, to);
        }
    }
    for (SavedColumn& saved : columns_) {
        saved.column.value = [cells = saved.cells](std::uint32_t id) { return cells->getCell(id); };
        builder_.addColumn(std::move(saved.column));
    }
    for (SavedTable& saved : tables_) {
        addTable(saved);
    }
    builder_.amend([patch = patch_](Trace& trace, auto newIds) { patch->apply(trace, newIds); });
}

void SavedDataReader::TracePatch::apply(Trace& trace, std::span<const NodeId> newIds) {
    trace.originalFormat = firstFormat;
    trace.logicalTime = logicalTime;
    const PerEvent<Time>& time = trace.time;
    if (hasValues(animationTimes)) {
        trace.at = applyOverrides(time, animationTimes, never, newIds);
    }
    if (hasValues(flags)) {
        using Bytes = Buffer<std::uint8_t>;
        trace.eventFlags = applyOverrides<std::uint8_t>(
            {Bytes(time.instants.size()), Bytes(time.starts.size()), Bytes(time.ends.size())}, flags, 0, newIds);
    }
    if (!layoutWeights.empty()) {
        trace.nodes.layoutWeight = scatterNodes(newIds, [&](NodeId node) {
            return node < layoutWeights.size() ? layoutWeights[node] : trace.nodes.value[newIds[node]];
        });
    }
    if (!selfValues.empty()) {
        // The nodes of the run's other inputs keep their derived self values.
        trace.nodes.self = scatterNodes(newIds, [&](NodeId node) {
            const bool isSaved = node < selfValues.size() && !std::isnan(selfValues[node]);
            return isSaved ? selfValues[node] : trace.getSelfValue(newIds[node]);
        });
    }
    if (!orderEdges.empty()) {
        Buffer<Message> messages = trace.messages.copy();
        for (const auto [from, to] : orderEdges) {
            messages.push_back({remapEvent(from, newIds), remapEvent(to, newIds)});
        }
        trace.messages = std::move(messages);
    }
    for (const auto& [group, name] : groupNames) {
        trace.groups[group].name = name;
    }
}

} // namespace orrery::events
