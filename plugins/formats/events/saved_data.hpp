#pragma once

#include "id_scope.hpp"
#include "named_columns.hpp"
#include "record.hpp"

#include <orrery/build/trace_builder.hpp>

#include <map>
#include <memory>
#include <vector>

namespace orrery::events {

/// Compact storage for the values of an extra column.
class CellStore {
public:
    void setCell(std::uint32_t id, const Json& value);
    /// Returns null if `id` has no value.
    [[nodiscard]] Value getCell(std::uint32_t id) const;

private:
    /// Indexed by the bits of an EventId; a NodeId falls in the range of instants.
    PerEventBuffer<Value::Type> types_;
    /// A flag, an integer, the bits of a real, a StringId, or an index into `structures_`.
    PerEventBuffer<std::int64_t> contents_;
    StringPool texts_;
    Value::List structures_;
};

/// Restores the data that `orrery convert` saves under the key `orrery`, which hand-written logs do not have.
class SavedDataReader {
public:
    SavedDataReader(TraceBuilder& builder, LocationTable& locations)
        : builder_(builder), locations_(locations), namedColumns_(builder) {}

    /// Reads a declaration other than a lane or a group. Returns false if its kind is unknown.
    bool readDeclaration(const JsonEvent& jsonEvent, IdScope& scope);
    /// Reads `eventData`, the `orrery` object on the line of `event`.
    void readEventData(const JsonEvent& jsonEvent, const Json& eventData, EventId event, IdScope& scope);
    void renameGroup(GroupId group, std::string_view name) { patch_->groupNames.emplace_back(group, name); }
    void setFirstFormat(std::string_view format) { patch_->firstFormat = format; }
    void setLogicalTime(bool isLogical) { patch_->logicalTime = isLogical; }

    /// Call it after all lines are read. Counts each message with an unknown endpoint in `missingEvents`.
    void finish(ProblemCounter& missingEvents);

private:
    /// Data that TraceBuilder has no setter for, applied to the finished trace. Uses the builder's ids.
    struct TracePatch {
        std::string firstFormat;
        bool logicalTime = false;
        PerEventBuffer<Time> animationTimes;
        PerEventBuffer<std::uint8_t> flags;
        Buffer<double> layoutWeights;
        /// NaN for a node without one.
        Buffer<double> selfValues;
        /// Not passed to the builder, which would count the backward ones as problems.
        Buffer<Message> orderEdges;
        std::vector<std::pair<GroupId, std::string>> groupNames;

        void apply(Trace& trace, std::span<const NodeId> newIds);
    };
    struct SavedColumn {
        ExtraColumn column;
        std::shared_ptr<CellStore> cells = std::make_shared<CellStore>();
    };
    struct SavedTable {
        ExtraTable table;
        std::vector<TableColumn> columns{};
        std::vector<Value::List> rows{};
        IdScope* scope = nullptr;
    };
    struct SavedMessage {
        Message message;
        PackedLocation location;
        IdScope* scope;
        bool isOrderEdge;
    };

    void addJunction(const JsonEvent& jsonEvent, IdScope& scope);
    void addNote(const JsonEvent& jsonEvent);
    void declareColumn(const JsonEvent& jsonEvent);
    void declareTable(const JsonEvent& jsonEvent, IdScope& scope);
    void addRow(const JsonEvent& jsonEvent, IdScope& scope);
    void setCells(const JsonEvent& jsonEvent, const Json& cells, ExtraColumn::Subject subject, std::uint32_t id);
    void addTable(SavedTable& saved);

    TraceBuilder& builder_;
    LocationTable& locations_;
    NamedColumnReader namedColumns_;
    std::shared_ptr<TracePatch> patch_ = std::make_shared<TracePatch>();
    std::vector<SavedColumn> columns_;
    std::map<std::pair<ExtraColumn::Subject, std::string>, std::size_t> columnIndexes_;
    std::vector<SavedTable> tables_;
    std::map<std::pair<const IdScope*, std::string>, std::size_t> tableIndexes_;
    Buffer<SavedMessage> messages_;
};

} // namespace orrery::events
