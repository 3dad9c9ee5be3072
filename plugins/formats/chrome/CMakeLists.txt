orrery_add_plugin(format-chrome LIBRARIES orrery-v8-profile)
