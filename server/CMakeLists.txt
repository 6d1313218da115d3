hamlet_library(world
  SOURCES
    world/angles.cpp
    world/items.cpp
    world/movement.cpp
    world/neighbourhood.cpp
    world/path_search.cpp
    world/perception.cpp
    world/sight.cpp
    world/state.cpp
    world/tick.cpp
    world/world.cpp
  PUBLIC hamlet::proto hamlet::worlds)
