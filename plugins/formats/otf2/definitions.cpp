#include "archive.hpp"
#include "library.hpp"

#include <orrery/base/error.hpp>

#include <span>
#include <unordered_set>

namespace orrery::otf2 {
namespace {

using DefinitionContext = CallbackContext<Definitions>;

std::string removeExtension(const std::string& anchorPath) {
    return anchorPath.substr(0, anchorPath.rfind('.'));
}

void addGroup(Definitions& definitions, OTF2_GroupRef groupId, OTF2_GroupType type, OTF2_Paradigm paradigm,
              OTF2_GroupFlag flags, std::span<const std::uint64_t> members) {
    using enum RankGroup::Kind;
    std::vector<std::uint64_t> memberList(members.begin(), members.end());
    if (type == OTF2_GROUP_TYPE_COMM_LOCATIONS) {
        definitions.locationsByParadigm.emplace(paradigm, std::move(memberList));
    } else if (type == OTF2_GROUP_TYPE_COMM_GROUP) {
        definitions.groups[groupId] = {(flags & OTF2_GROUP_FLAG_GLOBAL_MEMBERS) != 0 ? GlobalRanks : Ranks, paradigm,
                                       std::move(memberList)};
    } else if (type == OTF2_GROUP_TYPE_COMM_SELF) {
        definitions.groups[groupId] = {Self, paradigm, {}};
    }
}

// The callbacks are generic, so that each names only the arguments that it uses.
void setCallbacks(OTF2_GlobalDefReaderCallbacks* callbacks) {
    OTF2_GlobalDefReaderCallbacks_SetClockPropertiesCallback(
        callbacks, [](void* userData, auto resolution, auto offset, auto...) {
            return DefinitionContext::invokeGuarded(userData, [&](Definitions& definitions) {
                definitions.ticksPerSecond = resolution;
                definitions.globalOffset = offset;
            });
        });
    OTF2_GlobalDefReaderCallbacks_SetStringCallback(callbacks, [](void* userData, auto id, auto text) {
        return DefinitionContext::invokeGuarded(userData,
                                                [&](Definitions& definitions) { definitions.strings[id] = text; });
    });
    OTF2_GlobalDefReaderCallbacks_SetSystemTreeNodeCallback(
        callbacks, [](void* userData, auto id, auto name, auto className, auto parent) {
            return DefinitionContext::invokeGuarded(userData, [&](Definitions& definitions) {
                definitions.systemTreeNodes[id] = {name, className, parent};
            });
        });
    OTF2_GlobalDefReaderCallbacks_SetLocationGroupCallback(
        callbacks, [](void* userData, auto id, auto name, auto, auto systemTreeNode, auto...) {
            return DefinitionContext::invokeGuarded(
                userData, [&](Definitions& definitions) { definitions.processes[id] = {name, systemTreeNode}; });
        });
    OTF2_GlobalDefReaderCallbacks_SetLocationCallback(
        callbacks, [](void* userData, auto id, auto name, auto, auto eventCount, auto process) {
            return DefinitionContext::invokeGuarded(userData, [&](Definitions& definitions) {
                definitions.locations.push_back({id, name, process, eventCount});
            });
        });
    OTF2_GlobalDefReaderCallbacks_SetRegionCallback(
        callbacks, [](void* userData, auto id, auto name, auto, auto, auto, auto, auto, auto file, auto line, auto) {
            return DefinitionContext::invokeGuarded(userData, [&](Definitions& definitions) {
                definitions.regions.push_back({id, name, file, line == OTF2_UNDEFINED_UINT32 ? 0 : line});
            });
        });
    OTF2_GlobalDefReaderCallbacks_SetCallingContextCallback(
        callbacks, [](void* userData, auto id, auto region, auto, auto parent) {
            return DefinitionContext::invokeGuarded(
                userData, [&](Definitions& definitions) { definitions.callingContexts[id] = {region, parent}; });
        });
    OTF2_GlobalDefReaderCallbacks_SetGroupCallback(
        callbacks, [](void* userData, auto id, auto, auto type, auto paradigm, auto flags, auto count, auto members) {
            return DefinitionContext::invokeGuarded(userData, [&](Definitions& definitions) {
                addGroup(definitions, id, type, paradigm, flags, {members, count});
            });
        });
    OTF2_GlobalDefReaderCallbacks_SetCommCallback(
        callbacks, [](void* userData, auto id, auto name, auto group, auto...) {
            return DefinitionContext::invokeGuarded(
                userData, [&](Definitions& definitions) { definitions.communicators[id] = {name, {group}}; });
        });
    OTF2_GlobalDefReaderCallbacks_SetInterCommCallback(
        callbacks, [](void* userData, auto id, auto name, auto firstGroup, auto secondGroup, auto...) {
            return DefinitionContext::invokeGuarded(userData, [&](Definitions& definitions) {
                definitions.communicators[id] = {name, {firstGroup, secondGroup}};
            });
        });
}

void setMetricCallbacks(OTF2_GlobalDefReaderCallbacks* callbacks) {
    OTF2_GlobalDefReaderCallbacks_SetMetricMemberCallback(
        callbacks,
        [](void* userData, auto id, auto name, auto, auto, auto mode, auto, auto base, auto exponent, auto unit) {
            return DefinitionContext::invokeGuarded(userData, [&](Definitions& definitions) {
                definitions.metricMembers[id] = {name, unit, base == OTF2_BASE_BINARY ? 2.0 : 10.0, exponent,
                                                 (mode & OTF2_METRIC_TIMING_MASK) == OTF2_METRIC_TIMING_LAST};
            });
        });
    OTF2_GlobalDefReaderCallbacks_SetMetricClassCallback(
        callbacks, [](void* userData, auto id, auto count, auto members, auto...) {
            return DefinitionContext::invokeGuarded(userData, [&](Definitions& definitions) {
                definitions.metricClasses[id].assign(members, members + count);
            });
        });
    OTF2_GlobalDefReaderCallbacks_SetMetricInstanceCallback(
        callbacks, [](void* userData, auto id, auto metricClass, auto, auto scope, auto scopeId) {
            return DefinitionContext::invokeGuarded(userData, [&](Definitions& definitions) {
                definitions.metricInstances[id] = {metricClass, static_cast<MetricInstance::Scope>(scope), scopeId};
            });
        });
}

} // namespace

std::string Definitions::getString(std::uint32_t key) const {
    const auto found = strings.find(key);
    return found == strings.end() ? "" : found->second;
}

std::string Definitions::getProcessName(std::uint32_t processId) const {
    const auto found = processes.find(processId);
    return found == processes.end() ? "" : getString(found->second.name);
}

std::string getLocationPath(const std::string& anchorPath, const Location& location, const char* extension) {
    return removeExtension(anchorPath) + '/' + std::to_string(location.id) + extension;
}

std::string getDefinitionsPath(const std::string& anchorPath) {
    return removeExtension(anchorPath) + ".def";
}

Definitions readDefinitions(const std::string& anchorPath) {
    const ArchiveHandle archive = openArchive(anchorPath);
    const std::string path = getDefinitionsPath(anchorPath);
    const FileStatus file =
        checkChunkFile(path, FileKind::Definitions, getChunkSize(archive.get(), FileKind::Definitions));
    if (file.exists && !file.isComplete) {
        throw Error({anchorPath}, "the global definitions file " + path + " is truncated");
    }
    OTF2_GlobalDefReader* const reader = OTF2_Reader_GetGlobalDefReader(archive.get());
    if (reader == nullptr) {
        throw Error({anchorPath}, "the global definitions file (NAME.def) cannot be read");
    }
    Definitions definitions;
    CallbackContext<Definitions> callbackContext{definitions};
    const UniqueHandle<OTF2_GlobalDefReaderCallbacks, OTF2_GlobalDefReaderCallbacks_Delete> callbacks(
        OTF2_GlobalDefReaderCallbacks_New());
    setCallbacks(callbacks.get());
    setMetricCallbacks(callbacks.get());
    OTF2_Reader_RegisterGlobalDefCallbacks(archive.get(), reader, callbacks.get(), &callbackContext);
    std::uint64_t count = 0;
    const OTF2_ErrorCode status = OTF2_Reader_ReadAllGlobalDefinitions(archive.get(), reader, &count);
    callbackContext.rethrowException();
    if (status != OTF2_SUCCESS || definitions.ticksPerSecond == 0) {
        throw Error({anchorPath},
                    std::string("the global definitions are corrupt: ") +
                        (status != OTF2_SUCCESS ? OTF2_Error_GetDescription(status) : "no clock properties"));
    }
    std::unordered_set<std::uint64_t> locationIds;
    std::erase_if(definitions.locations,
                  [&](const Location& location) { return !locationIds.insert(location.id).second; });
    return definitions;
}

} // namespace orrery::otf2
