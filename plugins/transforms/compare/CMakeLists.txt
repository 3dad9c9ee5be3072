orrery_add_plugin(transform-compare)
