#include "containers.hpp"
#include "decoder.hpp"
#include "included_files.hpp"
#include "name_table.hpp"
#include "variables.hpp"

#include <orrery/base/text.hpp>
#include <orrery/build/message_matcher.hpp>
#include <orrery/build/slice_builder.hpp>
#include <orrery/input/input.hpp>
#include <orrery/input/numbers.hpp>
#include <orrery/input/tokenize.hpp>
#include <orrery/plugin/entry.hpp>
#include <orrery/plugin/format.hpp>

#include <algorithm>
#include <cmath>
#include <unordered_map>

namespace orrery::paje {
namespace {

/// State shared by all files of a run.
struct SharedState {
    TraceBuilder& builder;
    IncludedFiles includedFiles;
    LocationTable locations{};
    SliceBuilder slices{builder, locations, "ns", SliceBuilder::TieBreak::ByInput};
    MessageMatcher links{builder, locations, MessageMatcher::Pairing::FifoByTime};
    /// Dense ids for pairs of a name and its occurrence index among the types or containers of a file.
    KeyMap entityIds{};
    /// Dense ids for pairs of the entity ids of a link type and a container.
    KeyMap linkScopes{};
    /// Dense ids for link keys.
    KeyMap linkKeys{};
};

bool startsWithDefinition(Input& input) {
    for (std::string_view rest = input.head(); !rest.empty();) {
        const std::string_view line = trimLeadingBlanks(takeUntil(rest, '\n'));
        if (!line.empty() && !line.starts_with('#') && !line.starts_with('\r')) {
            return line.starts_with('%') && trimLeadingBlanks(line.substr(1)).starts_with("EventDef");
        }
    }
    return false;
}

/// Reads one file and the files that it refers to.
class Reader {
public:
    Reader(SharedState& shared, Input& input, int decimals)
        : shared_(shared), builder_(shared.builder), input_(input), decimals_(decimals) {
        shared.links.beginInput();
        for (const char* root : {"0", "/"}) {
            typeNames_.add(builder_.intern(root), 0, 0);
            containerNames_.add(builder_.intern(root), 0, 0);
        }
    }

    void read(const Progress& progress) {
        Header header;
        readFile(input_, header, progress);
        // Reading an included file may append to `includedPaths_`.
        for (std::size_t readCount = 0; readCount < includedPaths_.size();) {
            Input included(includedPaths_[readCount++]);
            builder_.addOtherFile(included.path());
            Header includedHeader;
            readFile(included, startsWithDefinition(included) ? includedHeader : header, progress);
            included.reportProblems(builder_);
        }
        // Parents come first. States end only now, since records and files need not be in time order.
        for (Container& container : containers_) {
            container.endTime = std::min(container.endTime, containers_[container.parent].endTime);
            for (const TrackId track : container.tracks) {
                if (container.endTime < maxTime_) {
                    shared_.slices.leaveAll(track, container.endTime, packedLocation_);
                }
                shared_.slices.leaveAll(track, maxTime_, packedLocation_);
            }
        }
        buildLaneTree(containers_, builder_);
        variables_.finish(containers_, builder_);
    }

private:
    struct Type {
        StringId name = 0;
        StringId alias = 0;
        std::uint32_t entityId = notFound;
        bool hasStates = false;
    };

    void readFile(Input& input, Header& header, const Progress& progress) {
        shared_.locations.beginFile(input.path());
        decodeRecords(input, header, decimals_, builder_, progress,
                      [&](const Record& record, Time time, std::uint64_t line) {
                          packedLocation_ = shared_.locations.packLocation(line);
                          maxTime_ = std::max(maxTime_, time);
                          applyRecord(record, time);
                      });
    }

    [[nodiscard]] Place getLocation() const { return shared_.locations.unpackLocation(packedLocation_); }

    /// Returns an id that differs between same-named entities of one file, and is equal for the n-th of them in two
    /// files.
    std::uint32_t assignEntityId(StringId name, std::unordered_map<StringId, std::uint32_t>& nameCounts) {
        return shared_.entityIds.getOrAssignId(makePairKey(nameCounts[name]++, name));
    }

    void includeFile(const Record& record) {
        if (const std::string_view name = record[Field::Filename]; !name.empty()) {
            if (auto path = shared_.includedFiles.resolveFile(name, input_.path(), getLocation())) {
                includedPaths_.push_back(std::move(*path));
            }
        }
    }

    void applyRecord(const Record& record, Time time) {
        switch (record.definition.action) {
        case Action::DefineStateType: types_[getOrAddType(record[Field::Type])].hasStates = true; [[fallthrough]];
        case Action::DefineType: addType(record[Field::Alias], record[Field::Name]); break;
        case Action::DefineValue:
            valueNames_.insert(makePairKey(getOrAddType(record[Field::Type]), builder_.intern(record[Field::Alias])),
                               builder_.intern(record[Field::Name]));
            break;
        case Action::CreateContainer: createContainer(record); break;
        case Action::DestroyContainer: destroyContainer(getOrAddContainer(record[Field::Name]), time); break;
        case Action::SetState:
        case Action::PushState:
        case Action::PopState:
        case Action::ResetState: changeState(record, time); break;
        case Action::NewEvent: addInstant(record, Field::Container, EventKind::Mark, time); break;
        case Action::StartLink:
            shared_.links.send(makeLinkKey(record), addInstant(record, Field::LinkEnd, EventKind::Send, time),
                               packedLocation_);
            break;
        case Action::EndLink:
            shared_.links.receive(makeLinkKey(record), addInstant(record, Field::LinkEnd, EventKind::Receive, time),
                                  packedLocation_);
            break;
        case Action::SetVariable:
        case Action::AddVariable:
        case Action::SubVariable: changeVariable(record, time); break;
        case Action::IncludeFile: includeFile(record); break;
        case Action::Unknown: builder_.addProblem("unknown_event", getLocation()); break;
        }
    }

    std::uint32_t addType(std::string_view aliasText, std::string_view nameText) {
        const StringId alias = builder_.intern(aliasText);
        const StringId name = builder_.intern(nameText);
        // A repeated definition must not split the stacks of the type.
        const std::uint32_t existing = typeNames_.find(alias != 0 ? alias : name);
        if (existing != notFound && types_[existing].alias == alias && types_[existing].name == name) {
            return existing;
        }
        const auto type = static_cast<std::uint32_t>(types_.size());
        types_.push_back({name, alias, assignEntityId(name, typeNameCounts_)});
        typeNames_.add(alias, name, type);
        return type;
    }

    std::uint32_t getOrAddType(std::string_view nameOrAlias) {
        const std::uint32_t type = typeNames_.find(builder_.intern(nameOrAlias));
        if (type != notFound) {
            return type;
        }
        builder_.addProblem("unknown_type", getLocation());
        return addType(nameOrAlias, nameOrAlias);
    }

    StringId resolveValueName(const Record& record, std::uint32_t type) {
        const StringId nameOrAlias = builder_.intern(record[Field::Value]);
        const StringId name = nameOrAlias == 0 ? notFound : valueNames_.find(makePairKey(type, nameOrAlias));
        return name == notFound ? nameOrAlias : name;
    }

    std::uint32_t addContainer(std::string_view alias, std::string_view name, std::uint32_t parent) {
        const auto container = static_cast<std::uint32_t>(containers_.size());
        const StringId label = builder_.intern(name);
        const StringId aliasId = builder_.intern(alias);
        containers_.push_back({label, aliasId, assignEntityId(label, containerNameCounts_), parent,
                               builder_.addNode(containers_[parent].node, label, NodeFlag::synthetic)});
        containerNames_.add(aliasId, label, container);
        return container;
    }

    /// Returns whether `record` creates a container that exists already under `parent`.
    bool isRepeatedCreation(const Record& record, std::uint32_t parent) {
        const StringId alias = builder_.intern(record[Field::Alias]);
        const StringId name = builder_.intern(record[Field::Name]);
        const std::uint32_t existing = containerNames_.find(alias != 0 ? alias : name);
        if (existing == notFound) {
            return false;
        }
        const Container& container = containers_[existing];
        return container.alias == alias && container.name == name && container.parent == parent &&
               container.endTime == never;
    }

    void createContainer(const Record& record) {
        includeFile(record);
        const std::uint32_t parent = getOrAddContainer(record[Field::Container]);
        if (isRepeatedCreation(record, parent)) {
            builder_.addProblem("duplicate_record", getLocation());
            return;
        }
        const Type type = types_[getOrAddType(record[Field::Type])];
        const std::uint32_t container = addContainer(record[Field::Alias], record[Field::Name], parent);
        const NodeId node = containers_[container].node;
        builder_.addAttribute({EventId::startOf(node), builder_.intern("type"), type.name});
        addExtraFields(record, EventId::startOf(node));
        // Add the track now, so that lanes are in container order and not in the order of their first states.
        if (type.hasStates) {
            getOrAddFirstTrack(container);
        }
    }

    std::uint32_t getOrAddContainer(std::string_view nameOrAlias) {
        const std::uint32_t container = containerNames_.find(builder_.intern(nameOrAlias));
        if (container != notFound) {
            return container;
        }
        builder_.addProblem("unknown_container", getLocation());
        return addContainer(nameOrAlias, nameOrAlias, 0);
    }

    void destroyContainer(std::uint32_t container, Time time) {
        containers_[container].endTime = std::min(containers_[container].endTime, time);
    }

    TrackId addTrack(Container& container, NodeId node, std::string laneName) {
        const LaneId lane = container.lanes.emplace_back(builder_.addLane(std::move(laneName)));
        if (node != noNode) {
            builder_.setLane(node, lane);
        }
        return container.tracks.emplace_back(shared_.slices.addTrack(node, lane));
    }

    TrackId getOrAddFirstTrack(std::uint32_t index) {
        Container& container = containers_[index];
        if (container.tracks.empty()) {
            addTrack(container, container.node, index == 0 ? "root" : std::string(builder_.text(container.name)));
        }
        return container.tracks.front();
    }

    /// States of different types overlap freely, so each type after the first gets a lane of its own.
    TrackId getOrAddStateTrack(std::uint32_t index, std::uint32_t type) {
        if (const TrackId existing = stateTracks_.find(makePairKey(type, index)); existing != notFound) {
            return existing;
        }
        Container& container = containers_[index];
        if (!std::exchange(container.hasStates, true)) {
            return stateTracks_.insert(makePairKey(type, index), getOrAddFirstTrack(index));
        }
        const StringId typeName = types_[type].name;
        const std::string laneName =
            std::string(builder_.text(container.name)) + ": " + std::string(builder_.text(typeName));
        const NodeId node = builder_.addNode(container.node, typeName, NodeFlag::synthetic);
        return stateTracks_.insert(makePairKey(type, index), addTrack(container, node, laneName));
    }

    void changeState(const Record& record, Time time) {
        const Action action = record.definition.action;
        const std::uint32_t type = getOrAddType(record[Field::Type]);
        const TrackId track = getOrAddStateTrack(getOrAddContainer(record[Field::Container]), type);
        if (action == Action::PopState) {
            shared_.slices.leave(track, time, packedLocation_);
        } else if (action != Action::PushState) {
            shared_.slices.leaveAll(track, time, packedLocation_);
        }
        if (action == Action::SetState || action == Action::PushState) {
            addExtraFields(record, EventId::startOf(shared_.slices.enter(track, time, resolveValueName(record, type),
                                                                         packedLocation_)));
        }
    }

    void changeVariable(const Record& record, Time time) {
        const std::optional<double> operand = parseReal(record[Field::Value]);
        if (!operand) {
            builder_.addProblem("value_not_a_number", getLocation());
            return;
        }
        const StringId name = types_[getOrAddType(record[Field::Type])].name;
        const std::uint32_t container = getOrAddContainer(record[Field::Container]);
        containers_[container].hasVariables = true;
        variables_.addChange(container, name, record.definition.action, time, *operand);
    }

    EventId addInstant(const Record& record, Field containerField, EventKind kind, Time time) {
        const StringId label = resolveValueName(record, getOrAddType(record[Field::Type]));
        const EventId event =
            shared_.slices.instant(getOrAddFirstTrack(getOrAddContainer(record[containerField])), kind, time, label);
        addExtraFields(record, event);
        return event;
    }

    /// Uses entity ids instead of aliases, so that the endpoints of a link may be in different files.
    std::uint64_t makeLinkKey(const Record& record) {
        const std::uint32_t type = types_[getOrAddType(record[Field::Type])].entityId;
        const std::string_view containerName = record[Field::Container];
        const std::uint32_t container =
            containers_[containerName.empty() ? 0 : getOrAddContainer(containerName)].entityId;
        const std::uint32_t scope = shared_.linkScopes.getOrAssignId(makePairKey(type, container));
        return makePairKey(scope, shared_.linkKeys.getOrAssignId(shared_.links.keyOf(record[Field::Key])));
    }

    void addExtraFields(const Record& record, EventId owner) {
        for (const auto& [fieldIndex, name] : record.definition.extraFields) {
            builder_.addAttribute({owner, builder_.intern(name), builder_.intern(record.fields[fieldIndex])});
        }
    }

    SharedState& shared_;
    TraceBuilder& builder_;
    Input& input_;
    int decimals_;
    std::vector<std::string> includedPaths_;
    std::vector<Type> types_{1};
    std::vector<Container> containers_{1};
    NameTable typeNames_;
    NameTable containerNames_;
    std::unordered_map<StringId, std::uint32_t> typeNameCounts_;
    std::unordered_map<StringId, std::uint32_t> containerNameCounts_;
    /// Names, by type and alias.
    KeyMap valueNames_;
    /// By state type and container.
    KeyMap stateTracks_;
    VariableTable variables_;
    Time maxTime_ = std::numeric_limits<Time>::min();
    PackedLocation packedLocation_ = 0;
};

class PajeFormat : public Format {
public:
    [[nodiscard]] StageInfo info() const override {
        return {"paje",
                "Paje traces from SimGrid, StarPU and others",
                {Parameter::choice("unit", {"auto", "s", "ms", "us", "ns"},
                                   "The unit of the file's times. auto means ms for StarPU and s otherwise.")}};
    }

    [[nodiscard]] Match recognise(Input& input) const override {
        return startsWithDefinition(input) ? Match::Certain : Match::No;
    }

    void read(std::span<Input> inputs, const Settings& settings, TraceBuilder& builder,
              const Progress& progress) const override {
        SharedState shared{builder, IncludedFiles(inputs)};
        bool isUnitAssumed = false;
        for (Input& input : inputs) {
            std::string unit = settings.text("unit");
            if (unit == "auto") {
                unit = input.head().find("\"Memory Node\"") != std::string_view::npos ? "ms" : "s";
                isUnitAssumed =
                    isUnitAssumed || (unit == "s" && input.head().find("SimGrid") == std::string_view::npos);
            }
            builder.setDetail("unit_in_file", unit);
            Reader(shared, input, 9 + static_cast<int>(std::lround(std::log10(getSecondsPerUnit(unit)))))
                .read(progress);
        }
        shared.slices.finish(progress);
        shared.links.finish();
        shared.includedFiles.reportMissingFiles(builder);
        if (isUnitAssumed) {
            builder.addNote(Note::Level::Info,
                            "Paje states no time unit; seconds are assumed. Set source.unit to change it.");
        }
    }
};

} // namespace
} // namespace orrery::paje

ORRERY_PLUGIN(orrery::paje::PajeFormat);
