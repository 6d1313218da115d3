hamlet_benchmark(town SOURCES town_bench.cpp LIBRARIES hamlet::run hamlet::test_support)
