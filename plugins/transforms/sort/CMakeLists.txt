orrery_add_plugin(transform-sort)
