orrery_add_plugin(format-cpuprofile LIBRARIES orrery-v8-profile)
