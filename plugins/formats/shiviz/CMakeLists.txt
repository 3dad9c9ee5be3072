find_package(simdjson REQUIRED)
orrery_add_plugin(format-shiviz LIBRARIES simdjson::simdjson)
