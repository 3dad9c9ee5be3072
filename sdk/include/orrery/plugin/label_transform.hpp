#pragma once

#include <orrery/plugin/transform.hpp>

namespace orrery {

/// A Transform that rewrites labels. A comparison matches nodes by label, so --baseline adds it after such a transform,
/// which then applies to both inputs.
class LabelTransform : public Transform {};

} // namespace orrery
