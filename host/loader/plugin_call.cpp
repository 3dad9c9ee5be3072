#include "loader/plugin_call.hpp"

#include <orrery/model/trace.hpp>

#include <algorithm>
#include <new>

namespace orrery {

void rethrowWithPluginName(const std::string& pluginName) {
    try {
        throw;
    } catch (const Cancelled&) {
        throw;
    } catch (const std::bad_alloc&) {
        throw;
    } catch (const Error& error) {
        throw Error(pluginName + ": " + error.what());
    } catch (const std::exception& exception) {
        throw Error(pluginName + " failed: " + exception.what());
    } catch (...) {
        throw Error(pluginName + " failed with an unknown exception");
    }
}

void wrapPluginCallbacks(const std::string& pluginName, const Trace& input, Trace& output) {
    for (ExtraColumn& column : output.columns) {
        if (input.findColumn(column.name) == nullptr) {
            column.value = [pluginName, value = std::move(column.value)](std::uint32_t id) {
                return callPlugin(pluginName, [&] { return value(id); });
            };
            if (column.valueAtTime) {
                column.valueAtTime = [pluginName, valueAtTime = std::move(column.valueAtTime)](NodeId node, Time time) {
                    return callPlugin(pluginName, [&] { return valueAtTime(node, time); });
                };
            }
        }
    }
}

} // namespace orrery
