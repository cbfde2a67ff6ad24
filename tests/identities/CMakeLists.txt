lanewise_test(identities SOURCES identities.c)
