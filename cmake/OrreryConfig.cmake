# Gives the target Orrery::sdk and the function orrery_add_plugin().
include(${CMAKE_CURRENT_LIST_DIR}/OrreryTargets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/OrreryPlugin.cmake)
