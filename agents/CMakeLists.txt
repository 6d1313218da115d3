hamlet_library(fsm SOURCES fsm/machine.cpp)

hamlet_library(affect
  SOURCES
    affect/alma.cpp
    affect/alma_history.cpp
    affect/alma_mood.cpp
    affect/alma_settings.cpp
    affect/emotion.cpp
    affect/feelings.cpp
    affect/flare.cpp
    affect/model.cpp
    affect/values.cpp
  PUBLIC hamlet::proto)
