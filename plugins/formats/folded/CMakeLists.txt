orrery_add_plugin(format-folded)
