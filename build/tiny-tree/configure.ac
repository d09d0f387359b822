dnl Not PostgreSQL. The build translates this tree so that its code cache covers the translator.
AC_INIT([PostgreSQL], [18.6], [], [], [])
