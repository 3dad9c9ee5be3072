orrery_add_plugin(transform-filter)
