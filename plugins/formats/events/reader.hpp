#pragma once

#include "id_scope.hpp"
#include "lane_reader.hpp"
#include "record.hpp"
#include "sample_reader.hpp"
#include "saved_data.hpp"
#include "time_scaler.hpp"

#include <deque>
#include <string>

namespace orrery::events {

/// Reads the logs of one run, whose lines may come in any order.
class Reader {
public:
    /// If `isOnlyInput`, a header may set the name of the trace.
    Reader(TraceBuilder& builder, bool isOnlyInput);

    void read(Input& input, const Progress& progress);
    void finish();

private:
    /// What the lines read so far specify about a node.
    struct NodeInfo {
        /// Orders siblings that start together: the rank of its spawn, or its id in a saved log.
        std::uint32_t order = 0;
        PackedLocation location = 0;
        bool isSaved = false;
        bool isDescribed = false;
        bool hasLabel = false;
        bool hasParent = false;
    };
    struct PendingDependency {
        StringId fromId;
        EventId to;
        PackedLocation location;
        IdScope* scope;
    };
    struct InstantKey {
        LaneId lane;
        EventKind kind;

        bool operator==(const InstantKey&) const = default;
    };
    struct InstantInNode {
        EventId instant;
        NodeId node;
    };

    void readRecord(const Record& record);
    void readHeader(const JsonEvent& jsonEvent);
    void readDeclaration(const JsonEvent& jsonEvent);
    /// Returns whether an earlier line has the same id or node, time, kind and lane, as in a log exported twice.
    bool isDuplicate(const Record& record);
    void readEvent(const Record& record);
    NodeId readNode(const Record& record, PackedLocation location);
    void readValuesAndError(const Record& record, NodeId node);
    EventId addInstant(const Record& record, NodeId node);
    EventId addStartOrEnd(const Record& record, NodeId node);
    void readLinks(const Record& record, EventId event, PackedLocation location);
    GroupId getOrAddGroup(const JsonEvent& jsonEvent, const Json& nameOrPath);
    void endSavedLog();

    void sortSiblings();
    void resolveValues(const std::string& timeUnit);

    [[nodiscard]] bool isInSavedLog() const { return currentScope_ != &scopes_.front(); }
    NodeInfo& getNodeInfo(NodeId node) { return nodeInfos_[node - firstNode_]; }

    TraceBuilder& builder_;
    bool isOnlyInput_;
    NodeId firstNode_;
    LocationTable locations_;
    TimeScaler timeScaler_;
    LaneReader lanes_;
    SampleReader samples_;
    SavedDataReader savedData_;
    /// The first scope is shared by all hand-written logs.
    std::deque<IdScope> scopes_;
    IdScope* currentScope_;
    Buffer<NodeInfo> nodeInfos_;
    Buffer<PendingDependency> pendingDependencies_;
    /// Instants that inherit the lane of their node.
    Buffer<InstantInNode> instantsWithoutLane_;
    /// By node, with NaN for none.
    Buffer<double> totals_;
    std::string timeUnit_;
    std::string valueUnit_;
    std::uint32_t nextRank_ = 0;
    std::uint64_t lastLine_ = 0;
    std::uint64_t truncatedLine_ = 0;
    bool expectsEndLine_ = false;
    bool hasHandWrittenTimes_ = false;
    bool hasNodeTimes_ = false;
    /// By row, for the instants of hand-written logs that have an id.
    Buffer<InstantKey> instantKeys_;
    ProblemCounter duplicates_;
    ProblemCounter repeatedIds_;
};

} // namespace orrery::events
