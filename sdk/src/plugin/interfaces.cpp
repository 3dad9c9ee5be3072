#include <orrery/plugin/entry.hpp>
#include <orrery/plugin/layout.hpp>
#include <orrery/plugin/stage.hpp>
#include <orrery/plugin/transform.hpp>

// Defined here so that the host and all plugins share one vtable for each interface.
namespace orrery {

Stage::~Stage() = default;
Arrangement::~Arrangement() = default;
Registrar::~Registrar() = default;

Table ScopedReport::make(const Trace& trace, const Settings& settings, const Progress& progress) const {
    return makeForScope(trace, {}, settings, progress);
}

} // namespace orrery
