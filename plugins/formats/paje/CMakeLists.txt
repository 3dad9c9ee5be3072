orrery_add_plugin(format-paje)
