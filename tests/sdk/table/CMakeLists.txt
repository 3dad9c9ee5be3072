orrery_add_tests()
