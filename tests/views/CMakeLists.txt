lanewise_test(views SOURCES views.c)
lanewise_test(overlap SOURCES overlap.c)
lanewise_test(bad_calls SOURCES bad_calls.c)
