#include <orrery/model/variables.hpp>

namespace orrery {

VariableIndex::~VariableIndex() = default;

} // namespace orrery
