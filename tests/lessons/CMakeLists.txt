hamlet_python_test(first_bot)
hamlet_python_test(grade)
hamlet_python_test(lessons)
hamlet_python_test(tournament)
hamlet_python_test(games)
hamlet_python_test(sandbox)
hamlet_python_test(resuming)
hamlet_browser_test(standings_page)

hamlet_test(standings
  SOURCES standings_test.cpp
  LIBRARIES hamlet::standings)

hamlet_benchmark(sandbox
  SOURCES sandbox_bench.cpp
  LIBRARIES hamlet::submissions)
