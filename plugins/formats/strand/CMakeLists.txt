orrery_add_plugin(format-strand)
