orrery_add_plugin(transform-group)
